package sema

import "strings"

// An intrinsicClass says how an intrinsic treats its arguments.
type intrinsicClass uint8

const (
	elemental intrinsicClass = iota
	uniform                  // elemental, with all arguments brought to one type
	inquiry                  // the value of the first argument does not matter
	transformational
	subroutine
)

// A parameter is a dummy argument of an intrinsic.
type parameter struct {
	name     string
	types    string // letters: integer, real, z for complex, logical, character; "" for any
	optional bool
	array    bool // it must be an array
	scalar   bool // it must be a scalar
	output   bool
}

// An intrinsicSpec is a row of the table.
type intrinsicSpec struct {
	class  intrinsicClass
	params []parameter
	// result is a type letter, d for real(8), 2 or 8 for that kind of integer, = for the type of
	// the first argument, or p for that of its parts. A kind argument overrides the kind.
	result       byte
	generic      string // the name that it is lowered as
	specific     string // the argument type of a specific name that can be passed
	variadic     bool
	alsoFunction bool
	inModule     bool // it is known only through an intrinsic module
}

var intrinsics = map[string]*intrinsicSpec{}

// define adds intrinsics. A parameter is written name:types, followed by any of
// ? for optional, [ for an array, . for a scalar and ! for an output.
func define(class intrinsicClass, names, params string, result byte) {
	for name := range strings.FieldsSeq(names) {
		def := &intrinsicSpec{class: class, result: result, generic: name}
		for spec := range strings.FieldsSeq(params) {
			bare := strings.TrimRight(spec, "?[.!")
			param, marks := parameter{}, spec[len(bare):]
			param.name, param.types, _ = strings.Cut(bare, ":")
			param.optional, param.array = strings.Contains(marks, "?"), strings.Contains(marks, "[")
			param.scalar, param.output = strings.Contains(marks, "."), strings.Contains(marks, "!")
			def.params = append(def.params, param)
		}
		intrinsics[name] = def
	}
}

// alias adds other names for intrinsics, written name=generic. argType is the
// type that they take when they are passed as arguments.
func alias(argType, pairs string) {
	for pair := range strings.FieldsSeq(pairs) {
		name, generic, found := strings.Cut(pair, "=")
		if !found {
			generic = name
		}
		def := *intrinsics[generic]
		def.specific = argType
		intrinsics[name] = &def
	}
}

func init() {
	defineNumeric()
	defineStrings()
	defineInquiries()
	defineModuleProcedures()
	defineIEEE()
	defineArrays()
	defineSystem()
	defineSpecificNames()
}

func defineNumeric() {
	define(elemental, "abs", "a:irz", 'p')
	define(elemental, "aimag", "z:z", 'p')
	define(elemental, "conjg", "z:z", '=')
	define(elemental, "sqrt exp log sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", "x:rz", '=')
	define(elemental, "log10 erf erfc gamma log_gamma bessel_j0 bessel_j1 bessel_y0 bessel_y1", "x:r", '=')
	define(elemental, "sind cosd tand asind acosd atand cotan fraction spacing rrspacing", "x:r", '=')
	define(uniform, "atan2 atan2d", "y:r x:r", '=')
	define(uniform, "hypot", "x:r y:r", '=')
	define(uniform, "mod modulo", "a:ir p:ir", '=')
	define(uniform, "sign", "a:ir b:ir", '=')
	define(uniform, "dim", "x:ir y:ir", '=')
	define(uniform, "max min", "a1:irc a2:irc", '=')
	intrinsics["max"].variadic, intrinsics["min"].variadic = true, true
	define(elemental, "dprod", "x:r y:r", 'd')
	define(elemental, "aint anint", "a:r kind?", '=')
	define(elemental, "nint floor ceiling", "a:r kind?", 'i')
	define(elemental, "int", "a:irz kind?", 'i')
	define(elemental, "int2", "a:irz", '2')
	define(elemental, "int8", "a:irz", '8')
	define(elemental, "real", "a:irz kind?", 'r')
	define(elemental, "dble", "a:irz", 'd')
	define(elemental, "logical", "l:l kind?", 'l')
	define(elemental, "cmplx", "x:irz y:ir? kind?", 'z')
	define(elemental, "dcmplx", "x:irz y:ir?", 'z')
	define(elemental, "complex", "x:ir y:ir", 'z')
	define(elemental, "exponent", "x:r", 'i')
	define(elemental, "scale set_exponent", "x:r i:i", '=')
	define(elemental, "nearest", "x:r s:r", '=')
	define(elemental, "isnan", "x:r", 'l')
	define(elemental, "is_iostat_end is_iostat_eor", "i:i", 'l')
	define(elemental, "merge", "tsource fsource mask:l", '=')
	define(uniform, "iand ior ieor", "i:il j:il", '=')
	define(uniform, "bge bgt ble blt", "i:i j:i", 'l')
	define(uniform, "merge_bits", "i:i j:i mask:i", '=')
	define(elemental, "not", "i:i", '=')
	define(elemental, "btest", "i:i pos:i", 'l')
	define(elemental, "ibset ibclr", "i:i pos:i", '=')
	define(elemental, "ibits", "i:i pos:i len:i", '=')
	define(elemental, "ishft shiftl shiftr shifta", "i:i shift:i", '=')
	define(elemental, "ishftc", "i:i shift:i size:i?", '=')
	define(elemental, "dshiftl dshiftr", "i:i j:i shift:i", '=')
	define(elemental, "popcnt poppar leadz trailz", "i:i", 'i')
	define(elemental, "maskl maskr", "i:i kind?", 'i')
}

func defineStrings() {
	define(elemental, "char", "i:i kind?", 'c')
	define(elemental, "ichar", "c:c kind?", 'i')
	define(elemental, "len_trim", "string:c kind?", 'i')
	define(elemental, "adjustl adjustr", "string:c", '=')
	define(elemental, "index", "string:c substring:c back:l? kind?", 'i')
	define(elemental, "scan verify", "string:c set:c back:l? kind?", 'i')
	define(elemental, "lge lgt lle llt", "string_a:c string_b:c", 'l')
	define(transformational, "trim", "string:c.", '=')
	define(transformational, "repeat", "string:c. ncopies:i.", '=')
}

func defineInquiries() {
	define(inquiry, "kind", "x:irzlc", 'i')
	define(inquiry, "huge", "x:ir", '=')
	define(inquiry, "tiny epsilon", "x:r", '=')
	define(inquiry, "digits radix", "x:ir", 'i')
	define(inquiry, "range", "x:irz", 'i')
	define(inquiry, "precision maxexponent minexponent", "x:rz", 'i')
	define(inquiry, "bit_size", "i:i", '=')
	define(inquiry, "new_line", "a:c", 'c')
	define(inquiry, "len", "string:c kind?", 'i')
	define(inquiry, "rank", "a", 'i')
	define(inquiry, "storage_size", "a kind?", 'i')
	define(inquiry, "sizeof loc", "x", '8')
	define(inquiry, "size lbound ubound", "array[ dim:i.? kind?", 'i')
	define(inquiry, "shape", "source kind?", 'i')
	define(inquiry, "present", "a", 'l')
	define(inquiry, "allocated", "array", 'l')
	define(inquiry, "associated", "pointer target?", 'l')
	define(inquiry, "is_contiguous", "array[", 'l')
	define(inquiry, "same_type_as", "a b", 'l')
	define(inquiry, "extends_type_of", "a mold", 'l')
	define(inquiry, "null", "mold?", '=')
	define(transformational, "selected_int_kind", "r:i.", 'i')
	define(transformational, "selected_real_kind", "p:i.? r:i.? radix:i.?", 'i')
	define(transformational, "selected_char_kind", "name:c.", 'i')
}

// defineModuleProcedures adds what only the intrinsic modules make known.
func defineModuleProcedures() {
	define(inquiry, "c_loc c_funloc", "x", '=')
	define(inquiry, "c_sizeof", "x", '8')
	define(transformational, "c_associated", "c_ptr_1. c_ptr_2.?", 'l')
	define(subroutine, "c_f_pointer c_f_procpointer", "cptr. fptr shape:i[?", 0)
	// These take any type and rank, which the module openacc cannot declare.
	const moves = "acc_copyin acc_pcopyin acc_present_or_copyin acc_create acc_pcreate acc_present_or_create acc_copyout " +
		"acc_copyout_finalize acc_delete acc_delete_finalize acc_update_device acc_update_self"
	define(subroutine, moves, "data len:i.?", 0)
	define(inquiry, "acc_is_present", "data len:i.?", 'l')
	for name := range strings.FieldsSeq(moves) {
		intrinsics[name].generic = "acc_move"
	}
	for name := range strings.FieldsSeq("c_loc c_funloc c_sizeof c_associated c_f_pointer c_f_procpointer acc_is_present " + moves) {
		intrinsics[name].inModule = true
	}
	intrinsics["c_sizeof"].generic = "sizeof"
}

// defineIEEE adds what the IEEE modules cannot write in Fortran for every kind.
func defineIEEE() {
	for name := range ieeeSupport {
		define(inquiry, name, "x?", 'l')
	}
	define(inquiry, "ieee_support_flag", "flag x?", 'l')
	define(inquiry, "ieee_support_halting", "flag", 'l')
	define(elemental, "ieee_copy_sign ieee_next_after", "x:r y:r", '=')
	define(elemental, "ieee_logb ieee_rint ieee_next_up ieee_next_down", "x:r", '=')
	define(elemental, "ieee_signbit", "x:r", 'l')
	define(uniform, "ieee_rem", "x:r y:r", '=')
	define(uniform, "ieee_unordered", "x:r y:r", 'l')
	define(subroutine, "ieee_unsupported", "what:c.", 0)
	alias("", "ieee_scalb=scale ieee_selected_real_kind=selected_real_kind")
	for name, def := range intrinsics {
		def.inModule = def.inModule || strings.HasPrefix(name, "ieee_")
	}
}

func defineArrays() {
	define(transformational, "sum product", "array:irz[ dim:i.? mask:l?", '=')
	define(transformational, "maxval minval", "array:irc[ dim:i.? mask:l?", '=')
	define(transformational, "iall iany iparity", "array:i[ dim:i.? mask:l?", '=')
	define(transformational, "norm2", "x:r[ dim:i.?", '=')
	define(transformational, "all any parity", "mask:l[ dim:i.?", '=')
	define(transformational, "count", "mask:l[ dim:i.? kind?", 'i')
	define(transformational, "maxloc minloc", "array:irc[ dim:i.? mask:l? kind? back:l.?", 'i')
	define(transformational, "findloc", "array:irzlc[ value:irzlc. dim:i.? mask:l? kind? back:l.?", 'i')
	define(transformational, "dot_product", "vector_a:irzl[ vector_b:irzl[", '=')
	define(transformational, "matmul", "matrix_a:irzl[ matrix_b:irzl[", '=')
	define(transformational, "transpose", "matrix[", '=')
	define(transformational, "reshape", "source[ shape:i[ pad[? order:i[?", '=')
	define(transformational, "spread", "source dim:i. ncopies:i.", '=')
	define(transformational, "pack", "array[ mask:l vector[?", '=')
	define(transformational, "unpack", "vector[ mask:l[ field", '=')
	define(transformational, "cshift", "array[ shift:i dim:i.?", '=')
	define(transformational, "eoshift", "array[ shift:i boundary? dim:i.?", '=')
	define(transformational, "transfer", "source mold size:i.?", '=')
	define(subroutine, "move_alloc", "from! to!", 0)
	define(subroutine, "mvbits", "from:i frompos:i len:i to:i! topos:i", 0)
}

func defineSystem() {
	define(subroutine, "cpu_time second", "time:r.!", 0)
	define(subroutine, "etime", "values:r[! time:r.!?", 0)
	define(subroutine, "system_clock", "count:i.!? count_rate:ir.!? count_max:i.!?", 0)
	define(subroutine, "date_and_time", "date:c.!? time:c.!? zone:c.!? values:i[!?", 0)
	define(subroutine, "random_number", "harvest:r!", 0)
	define(subroutine, "random_seed", "size:i.!? put:i[? get:i[!?", 0)
	define(subroutine, "srand", "seed:i.", 0)
	define(subroutine, "get_command_argument", "number:i. value:c.!? length:i.!? status:i.!?", 0)
	define(subroutine, "get_command", "command:c.!? length:i.!? status:i.!?", 0)
	define(subroutine, "get_environment_variable", "name:c. value:c.!? length:i.!? status:i.!? trim_name:l.?", 0)
	define(subroutine, "exit", "status:i.?", 0)
	define(subroutine, "abort", "", 0)
	define(subroutine, "backtrace", "", 0)
	define(subroutine, "flush", "unit:i.?", 0)
	define(subroutine, "execute_command_line system", "command:c. wait? exitstat? cmdstat? cmdmsg?", 0)
	define(transformational, "rand", "flag:i.?", 'r')
	define(transformational, "irand", "flag:i.?", 'i')
	define(transformational, "command_argument_count", "", 'i')
	for name := range strings.FieldsSeq("second etime system") {
		intrinsics[name].alsoFunction = true
	}
}

func defineSpecificNames() {
	alias("real", `abs sqrt exp alog=log alog10=log10 sin cos tan asin acos atan atan2 sinh cosh tanh
		aint anint nint amod=mod sign dim dprod acosh asinh atanh`)
	alias("real(8)", `dabs=abs dsqrt=sqrt dexp=exp dlog=log dlog10=log10 dsin=sin dcos=cos dtan=tan dasin=asin
		dacos=acos datan=atan datan2=atan2 dsinh=sinh dcosh=cosh dtanh=tanh dint=aint dnint=anint idnint=nint
		dmod=mod dsign=sign ddim=dim derf=erf derfc=erfc dgamma=gamma dlgama=log_gamma
		dasinh=asinh dacosh=acosh datanh=atanh`)
	alias("integer", "iabs=abs mod isign=sign idim=dim")
	alias("complex", "cabs=abs csqrt=sqrt cexp=exp clog=log csin=sin ccos=cos aimag conjg")
	alias("complex(8)", `cdabs=abs zabs=abs cdsqrt=sqrt zsqrt=sqrt cdexp=exp zexp=exp cdlog=log zlog=log
		cdsin=sin zsin=sin cdcos=cos zcos=cos dimag=aimag dconjg=conjg`)
	alias("character(*)", "len index")
	alias("", `ifix=int idint=int float=real sngl=real dfloat=dble dreal=dble realpart=real imag=aimag imagpart=aimag
		max0=max amax1=max dmax1=max amax0=max max1=max min0=min amin1=min dmin1=min amin0=min min1=min
		achar=char iachar=ichar lnblnk=len_trim and=iand or=ior xor=ieor lshift=shiftl rshift=shifta
		algama=log_gamma lgamma=log_gamma dsind=sind dcosd=cosd dtand=tand
		besj0=bessel_j0 besj1=bessel_j1 besy0=bessel_y0 besy1=bessel_y1 ran=rand
		iargc=command_argument_count getarg=get_command_argument getenv=get_environment_variable`)
}

// extensions are the intrinsics that the module gnu_intrinsics writes in Fortran.
var extensions = strings.Fields(`chdir getcwd rename unlink bessel_jn bessel_yn besjn besyn erfc_scaled malloc free time time8 mclock secnds dtime
	itime idate sleep getpid hostnm`)

// refusedIntrinsics are those of the standard and of gfortran that swsim does not have.
var refusedIntrinsics = strings.Fields(`reduce out_of_range random_init selected_logical_kind this_image num_images image_index
	lcobound ucobound co_sum co_max co_min co_broadcast co_reduce atomic_define atomic_ref
	access alarm chmod ctime fdate fget fgetc fnum fput fputc fseek fstat ftell gerror getgid getlog getuid
	gmtime ierrno isatty kill link lstat ltime perror signal stat symlnk ttynam umask`)
