package catalog

import (
	"strings"

	"swsim/internal/ir"
)

// ItemCall (address, category, size, count) reads or writes adjacent items of a Fortran statement.
const ItemCall = "_f_item"

// ShapeCheck (message, its length, two extents, whether they are wrong) does nothing unless its last argument is true.
const ShapeCheck = "_f_check_shape"

// SubscriptCheck (the address of an ir.Ref from Subscripts) checks those against their bounds.
const SubscriptCheck = "_f_check_subscripts"

// CheckedSubscripts returns what a call of SubscriptCheck checks, and nil for any other call.
func CheckedSubscripts(call *ir.Call) *ir.Ref {
	if call.Func != SubscriptCheck || len(call.Args) != 1 {
		return nil
	}
	addr, isAddr := call.Args[0].(*ir.Addr)
	if !isAddr || !addr.Ref.IsOnlySubscripts() {
		return nil
	}
	return addr.Ref
}

// NextCallback (isFirst) returns a function that the last call of MPI wants called, or null, and
// then CallbackArguments arguments for it.
const (
	NextCallback      = "__mpi_next_callback"
	CallbackArguments = 7
)

// A row describes some functions. A name that ends in * stands for all that start so,
// unless they have a row of their own or an earlier * matches.
type row struct {
	names string
	Function
}

func takes(params ...Param) []Param { return params }

var table = []row{
	// C
	{"abs labs", Function{Kind: Pure, Params: takes(Integer)}},
	{"strlen", Function{Kind: Pure, Params: takes(Read)}},
	{"strcmp", Function{Kind: Pure, Params: takes(Read, Read)}},
	{"memcmp strncmp", Function{Kind: Pure, Params: takes(Read, Read, Integer)}},
	{"memcpy memmove", Function{Kind: Pure, Params: takes(Written, Read, Integer), Traits: CopiesBlock}},
	{"memset", Function{Kind: Pure, Params: takes(Written, Integer, Integer), Traits: FillsBlock}},
	{"strcpy", Function{Kind: Pure, Params: takes(Written, Read)}},
	{"strcat", Function{Kind: Pure, Params: takes(Updated, Read)}},
	{"strncpy __memmove", Function{Kind: Pure, Params: takes(Written, Read, Integer)}},
	{"malloc", Function{Kind: Allocates, Params: takes(Integer)}},
	{"calloc", Function{Kind: Allocates, Params: takes(Integer, Integer), Traits: CountsElements}},
	{"free", Function{Kind: Frees, Params: takes(Address)}},
	{"rand drand48 clock", Function{Kind: Ordered}},
	{"srand", Function{Kind: Ordered, Params: takes(Integer)}},
	{"printf fprintf puts fflush", Function{Kind: Prints, Params: takes(Read)}},
	{"putchar", Function{Kind: Prints, Params: takes(Integer)}},
	{"exit", Function{Kind: Stops, Params: takes(Integer)}},
	{"pthread_create", Function{Traits: HidesAddresses | StartsThreads}},
	{"__swsim_shared_copy", Function{Kind: Pure, Params: takes(Address)}},
	{"abort __assert_fail", Function{Kind: Stops}},
	{"fread fgets", Function{Kind: Transfers, Params: takes(Written, Integer), Traits: ReceivesData}},
	{"scanf", Function{Kind: Transfers, Params: takes(Read), Rest: Written, Traits: ReceivesData}},
	{"fscanf sscanf", Function{Kind: Transfers, Params: takes(Read, Read), Rest: Written, Traits: ReceivesData}},
	{"MPI_* mpi_* PMPI_* pmpi_*", Function{Traits: ReceivesData | PassesMessages | TakesUnset}},
	{`MPI_Op_create MPI_Keyval_create MPI_Comm_create_keyval MPI_Type_create_keyval
		mpi_op_create_ mpi_keyval_create_ mpi_comm_create_keyval_ mpi_type_create_keyval_`, Function{Traits: ReceivesData | PassesMessages | TakesUnset | TakesCallback}},

	{"clBuildProgram", Function{Traits: AddsCode}},
	{"penv_*", Function{Scope: Private}},

	// Fortran. A string is a pointer and a length.
	{ShapeCheck, Function{Kind: Pure, Params: takes(Read, Integer), Rest: Integer}},
	{SubscriptCheck, Function{Kind: Pure, Params: takes(Address)}},
	{"_f_len_trim", Function{Kind: Pure, Params: takes(Read, Integer)}},
	{"_f_compare _f_index _f_scan _f_verify", Function{Kind: Pure, Params: takes(Read, Integer, Read, Integer)}},
	{"_f_adjustl _f_adjustr _f_repeat _f_quad", Function{Kind: Pure, Params: takes(Written, Read, Integer)}},
	{"_f_compare_copies", Function{Kind: Pure, Params: takes(Read, Read, Integer)}},
	{`_f_cpow _f_csqrt _f_cexp _f_clog _f_csin _f_ccos _f_ctan _f_csinh _f_ccosh _f_ctanh
		_f_casin _f_cacos _f_catan _f_casinh _f_cacosh _f_catanh`, Function{Kind: Pure, Params: takes(Real, Real)}},
	{"_f_quad_to_real _f_quad_to_int _f_quad_compare", Function{Kind: Pure, Params: takes(Read)}},
	{"_f_quad_from", Function{Kind: Pure, Params: takes(Written, Number)}},
	{"_f_allocate", Function{Kind: Allocates, Params: takes(Integer, Read, Integer, Integer)}},
	{"_f_deallocate", Function{Kind: Frees, Params: takes(Address, Address, Integer)}},
	{"_f_random _f_rand _f_irand _f_srand", Function{Kind: Ordered, Params: takes(Integer)}},
	{"_f_cpu_time _f_error_continue", Function{Kind: Ordered}},
	{"_f_stop _f_stop_int _f_stop_string _f_exit", Function{Kind: Stops, Params: takes(Integer)}},
	{"_f_abort", Function{Kind: Stops}},
	{"_f_error", Function{Kind: Fails, Params: takes(Read, Integer)}},
	{"_f_backtrace _f_io_begin _f_io_write _f_io_end _f_io_flush _f_nml_dim _f_spec_*", Function{Kind: Prints}},
	{"_f_write_int _f_write_real _f_write_complex _f_write_logical", Function{Kind: Prints, Params: takes(Number)}},
	{ItemCall, Function{Kind: Prints, Params: takes(Item, Integer, Integer, Integer), Traits: ReceivesData}},
	{"_f_nml_member", Function{Kind: Prints, Params: takes(Read, Integer, Item, Integer, Integer)}},
	{"_f_io_read", Function{Kind: Transfers, Traits: BeginsInput}},
	{"_f_io_*", Function{Kind: Transfers}},
	{"_f_spec_iomsg _f_inquire_*", Function{Kind: Transfers, Params: takes(Written, Integer)}},
	{"_f_spec_internal", Function{Kind: Transfers, Params: takes(Unit, Integer, Integer)}},

	// OpenACC, whose signatures are in package abi.
	{`__acc_on_cpe __acc_cpe __acc_deal __acc_fetch __acc_store __acc_local __acc_release
		__acc_identity __acc_contribute __acc_contribute_all __acc_parts_assigned`, Function{Scope: Private}},
	{"__acc_survey __acc_launch __acc_lose", Function{Traits: TakesUnset}},
	{"__acc_combine", Function{Traits: Reduces}},

	// OpenMP
	{`omp_get_team_num* omp_get_num_teams* omp_get_thread_* omp_get_num_threads* omp_in_parallel* omp_is_initial_device*
		omp_get_device_num* omp_get_max_threads* omp_get_num_procs*`, Function{Traits: AsksOpenMP}},

	// The trials of swsim check.
	{"_check_read _check_use", Function{Kind: Prints}}, // which stand for output
	{"_check_missing", Function{Kind: Stops, Params: takes(Integer)}},

	// The vendor's instructions.
	{"__swsim_plain_bits", Function{Kind: Pure, Params: takes(Integer), Traits: TakesUnset}},
	{"__asm_rtc __asm_rcsr __asm_sp __asm_memb __asm_dma", Function{Scope: Private, Traits: HidesAddresses | TakesUnset}},
	{"__asm_synr __asm_sync __asm_synp", Function{Scope: Meeting, Traits: HidesAddresses | TakesUnset}},
	{"__asm_getr __asm_getc", Function{Traits: HidesAddresses | TakesUnset | ReceivesRegister}},
	{"__asm_*", Function{Traits: HidesAddresses | TakesUnset}},

	// The vendor's libraries.
	{vendor("__real_athread_spawn_cgs __real_athread_spawn_all __real_athread_spawn_cgmask"), Function{Traits: HidesAddresses | StartsCPEs | UsesGroups}},
	{vendor("athread_join athread_join64"), Function{Traits: HidesAddresses | JoinsCPEs}},
	{vendor("athread_setaffinity_np"), Function{Traits: UsesGroups}},
	{"athread_signal CRTS_sig_user_init", Function{Traits: HidesAddresses | StartsHandlers}},
	{vendor("__real_athread_spawn* athread_spawn* CRTS_athread_spawn __real_athread_create athread_create*"), Function{Traits: HidesAddresses | StartsCPEs | TakesUnset}},
	{vendor(`ldm_malloc ldm_free ldm_free_all get_allocatable_size CRTS_pldm_* CRTS_smng_* CRTS_time_cycle CRTS_stime_cycle
		flush_slave_cache evict_slave_cache_cont __swsim_rank __swsim_ranks`) + " ldm_malloc_max", Function{Scope: Private}},
	{vendor("athread_get* athread_put athread_idle athread_time_cycle athread_stime_cycle") + " dma_* __swsim_dma __swsim_dma_command", Function{Scope: Private, Traits: HidesAddresses}},
	{crts("dma_ibcast* dma_row_ibcast* dma_col_ibcast* rma_wait_value rma_barrier rma_all_barrier"), Function{Scope: Private, Traits: HidesAddresses | ReachesOtherLDM}},
	{"dma_wait CRTS_dma_wait_value athread_dma_wait_value", Function{Scope: Private, Traits: HidesAddresses | AwaitsReply}},
	{crts("dma_*"), Function{Scope: Private, Traits: HidesAddresses}},
	{crts("rma_*"), Function{Traits: HidesAddresses | ReachesOtherLDM}},
	{crts("ssync_master_* ssync_node"), Function{Traits: HidesAddresses}},
	{crts("ssync_*") + vendor("athread_syn athread_ssync"), Function{Scope: Meeting, Traits: HidesAddresses}},
	{"athread_* __real_athread_* CRTS_athread_* crts_athread_*", Function{Traits: HidesAddresses}},
}

// vendor adds the Fortran names to those of some entries.
func vendor(names string) (all string) {
	for name := range strings.FieldsSeq(names) {
		prefix, isFamily := strings.CutSuffix(name, "*")
		spellings := FortranNames(prefix)
		if isFamily {
			spellings = []string{strings.TrimSuffix(spellings[0], "_") + "*"}
		}
		all += " " + name + " " + strings.Join(spellings, " ")
	}
	return all
}

// crts is vendor for entries of the Pro, which each have two prefixes.
func crts(names string) (all string) {
	for name := range strings.FieldsSeq(names) {
		all += vendor("CRTS_" + name + " athread_" + name)
	}
	return all
}
