package toolchain

import (
	"errors"
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/driver/build"
	csyntax "swsim/internal/front/c/syntax"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A stage is where a driver stops.
type stage uint8

const (
	executable   stage = iota
	object             // -c
	assembly           // -S
	syntaxOnly         // -fsyntax-only
	relocatable        // -r
	shared             // -shared
	preprocessed       // -E, -M
)

// An operand is a file, or the name of a library to search for.
type operand struct {
	name         string
	isLibrary    bool
	wholeArchive bool
	kind         build.Kind // from -x, or else Other
}

// An invocation is one call of a compiler.
type invocation struct {
	compiler
	build.Options
	stage          stage
	output         string
	operands       []operand
	buildsNatively bool
	moduleDir      string
	wholeArchive   bool
	saysHost       bool
	wantsVersion   bool
	query          query

	kind          build.Kind // of the operands that follow
	listing       csyntax.Listing
	isTraditional bool
	depends       depends
	temporary     string // a file to remove at the end

	wrapped       []string
	awaitsWrapped bool // the linker's next word is a name to wrap
}

func set(change func(*invocation)) func(*invocation, string) error {
	return func(in *invocation, _ string) error { change(in); return nil }
}

func take(change func(*invocation, string)) func(*invocation, string) error {
	return func(in *invocation, value string) error { change(in, value); return nil }
}

// stopAt lets -E win over -c, whichever comes first.
func (in *invocation) stopAt(s stage) {
	if in.stage != preprocessed {
		in.stage = s
	}
}

// impliesPro notes a flag that only the newer compilers have.
func (in *invocation) impliesPro() {
	if in.chip == "" {
		in.chip = cpe.SW26010Pro.Name
	}
}

// compilerRules are tried in order, so prefixes come after the names that they cover.
var compilerRules = []rule[invocation]{
	{"-host", set(func(in *invocation) { in.side, in.saysHost, in.openACC = ir.MPE, true, false })},
	{"-slave", set(func(in *invocation) { in.side = ir.CPE })},
	{"-mhost", set(func(in *invocation) { in.side, in.saysHost = ir.MPE, true; in.impliesPro() })},
	{"-mslave", set(func(in *invocation) { in.side = ir.CPE; in.impliesPro() })},
	{"-mhybrid", set((*invocation).impliesPro)},
	{"--native", set(func(in *invocation) { in.buildsNatively = true })},
	{"-fopenacc", set(func(in *invocation) { in.openACC = true })},
	{"-mp -openmp -fopenmp", set(func(in *invocation) { in.OpenMP = true })},
	{"-c", set(func(in *invocation) { in.stopAt(object) })},
	{"-S", set(func(in *invocation) { in.stopAt(assembly) })},
	{"-fsyntax-only", set(func(in *invocation) { in.stage = syntaxOnly })},
	{"-r", set(func(in *invocation) { in.stage = relocatable })},
	{"-shared", set(func(in *invocation) { in.stage = shared })},
	{"--version -version -v -V", set(func(in *invocation) { in.wantsVersion = true })},
	{"-dumpversion -dumpfullversion", ask(gccVersion)},
	{"-dumpmachine -print-multiarch", ask(answering("sw_64-linux-gnu"))},
	{"-print-multi-os-directory -print-multi-directory", ask(answering("."))},
	{"-print-search-dirs", ask(answering("programs: =\nlibraries: ="))},
	{"-print-prog-name=* -print-file-name=*", take(askForPath)},
	{showFlags, ask(show)},
	{"-showme* --showme* -print-sysroot", ask(answering(""))},
	{"-E", set(func(in *invocation) { in.stage = preprocessed })},
	{"-P", set(func(in *invocation) { in.listing = max(in.listing, csyntax.PlainText) })},
	{"-dM", set(func(in *invocation) { in.listing = csyntax.Macros })},
	{"-traditional -traditional-cpp", set(func(in *invocation) { in.isTraditional = true })},
	{"-M -MM", set(func(in *invocation) { in.stage, in.depends.isWanted, in.depends.isAlone = preprocessed, true, true })},
	{"-MD -MMD", set(func(in *invocation) { in.depends.isWanted = true })},
	{"-MP", set(func(in *invocation) { in.depends.isPhony = true })},
	{"-MF:", take(func(in *invocation, path string) { in.depends.path = path })},
	{"-MT:", take(func(in *invocation, target string) { in.depends.targets = append(in.depends.targets, target) })},
	{"-MQ:", take(func(in *invocation, target string) {
		in.depends.targets = append(in.depends.targets, quoteForMake(target))
	})},
	{"-include_", take((*invocation).include)},
	{"-x:", (*invocation).setLanguage},
	{"-cpp -ftpp -fpp", set(func(in *invocation) { in.Preprocess = true })},
	{"-ffree-form -freeform", set(func(in *invocation) { in.Form = syntax.FreeForm })},
	{"-ffixed-form -fixedform", set(func(in *invocation) { in.Form = syntax.FixedForm })},
	{"-extend-source -extend_source", set(func(in *invocation) { in.FixedLineLength = 132 })},
	{"-ffixed-line-length-* -col*", (*invocation).SetFixedLineLength},
	{"-r8 -fdefault-real-8", set(func(in *invocation) { in.Kinds.WideReal = true })},
	{"-i8 -fdefault-integer-8", set(func(in *invocation) { in.Kinds.WideInteger = true })},
	{"-default64", set(func(in *invocation) { in.Kinds = syntax.Kinds{WideReal: true, WideInteger: true} })},
	{"-zmuldefs", set(func(in *invocation) { in.MultipleDefinitions = true })},
	{"-Wp,*", (*invocation).preprocessorFlags},
	{"-Wl,* -Xlinker_ -z_", (*invocation).linkerFlags},

	{"-freal-* -finteger-*", refuse[invocation]("swsim changes only the default kinds, with -r8 and -i8")},
	{"-byteswapio -convert_ -fconvert=big-endian -fconvert=swap", refuse[invocation]("swsim reads and writes only little-endian files")},
	{"-fno-underscoring -fno-automatic -static-data -fno-signed-char -funsigned-char -fshort-enums -fpack-struct* -finit-* -zerouv",
		refuse[invocation]("this flag changes what the program means, and swsim does not support it")},

	{"-fexceptions -frtti -ftemplate-* -fconstexpr-* -fconcepts -fcoroutines -stdlib=*", ignore[invocation]}, // but for native code

	// Tuning, warnings, reports, and what swsim does anyway.
	{"-hybrid -allshare -allmaster -static -dynamic -rdynamic -pie -no-pie -pipe -pthread -s -w -p -pg -C -ansi -pedantic* -std=* -nocpp -keep -save-temps " +
		"-O* -g* -W* -LNO* -CG* -IPA* -INLINE* -TENV* -LANG* -FLIST* -CLIST* -ipa -inline -noinline -apo -align* --param_ " +
		"-msimd -mieee -ftz -mpws -mftz -mdynamic -m64 -mfma -mlong-double-64 -march=* -mcpu=* -mtune=* -mcmodel=* -mno-* -preserve_ " +
		"-priv -arrayAnalyse -ldmAnalyse -dumpcommand_ -HCFlags_ -SCFlags_ -Minfo* " +
		"-fPIC -fpic -fPIE -fpie -fcommon -fcray-pointer -fsecond-underscore -funderscoring -fsigned-char -fwrapv -frecursive -fbacktrace " +
		"-fconvert=little-endian -fconvert=native -ffree-line-length-* -fimplicit-none -fallow-* -fcheck* -fdefault-double-8 -r4 -i4 -fbounds-check -fdollar-ok " +
		"-ffast-math -ffp-contract=* -ffunction-sections -fdata-sections -fomit-frame-pointer -fstrict-aliasing -fpermissive -fgnu89-inline " +
		"-funroll* -finline* -ftree-* -falign-* -fprefetch-* -fschedule-* -fstack-* -fvisibility=* -fdiagnostics-* -fmax-* -flto* " +
		"-fpreprocessed -fverbose-asm -funsafe-math-optimizations -faddress_align=* -fno-*", ignore[invocation]},

	{"-o:", take(func(in *invocation, path string) { in.output = path })},
	{"-I: -isystem: -iquote:", take(func(in *invocation, dir string) { in.IncludeDirs = append(in.IncludeDirs, dir) })},
	{"-D:", take((*invocation).define)},
	{"-U:", take((*invocation).undefine)},
	{"-J: -module_", take(func(in *invocation, dir string) { in.moduleDir = dir })},
	{"-L:", take(func(in *invocation, dir string) { in.Native.LibraryDirs = append(in.Native.LibraryDirs, dir) })},
	{"-l:", take(func(in *invocation, name string) {
		in.operands = append(in.operands, operand{name: name, isLibrary: true, wholeArchive: in.wholeArchive})
	})},
}

// linkerRules are for the flags that the linker takes as they are, and a compiler after -Wl.
var linkerRules = []rule[invocation]{
	{"--wrap=*", func(in *invocation, name string) error { return in.linkerFlags("--wrap=" + name) }},
	{"--wrap_ -wrap_", func(in *invocation, name string) error { return in.linkerFlags("--wrap=" + name) }},
	{"--whole-archive", set(func(in *invocation) { in.wholeArchive = true })},
	{"--no-whole-archive", set(func(in *invocation) { in.wholeArchive = false })},
	{"--allow-multiple-definition", set(func(in *invocation) { in.MultipleDefinitions = true })},
	{"--start-group --end-group -( -) --as-needed --no-as-needed --gc-sections -Bstatic -Bdynamic -m_ -rpath_ -soname_", ignore[invocation]},
}

// preprocessorFlags takes the macros, folders and dependency files of -Wp, whose other flags are about warnings.
func (in *invocation) preprocessorFlags(list string) error {
	flags := strings.Split(list, ",")
	for i, flag := range flags {
		switch option, value := flag[:min(len(flag), 2)], flag[min(len(flag), 2):]; {
		case option == "-D" && value != "":
			in.define(value)
		case option == "-U" && value != "":
			in.undefine(value)
		case option == "-I" && value != "":
			in.IncludeDirs = append(in.IncludeDirs, value)
		case (flag == "-MD" || flag == "-MMD") && i+1 < len(flags):
			in.depends.isWanted = true
			in.depends.path = flags[i+1]
		}
	}
	return nil
}

func (in *invocation) define(macro string) { in.Defines = append(in.Defines, macro) }

func (in *invocation) undefine(name string) {
	in.Defines = slices.DeleteFunc(in.Defines, func(macro string) bool { return macro == name || strings.HasPrefix(macro, name+"=") })
}

// linkerFlags takes what changes which code is linked. The rest of the linker's
// flags are about the layout and loading of a real executable.
func (in *invocation) linkerFlags(list string) error {
	for flag := range strings.SplitSeq(list, ",") {
		if in.awaitsWrapped {
			flag = "--wrap=" + flag
			in.awaitsWrapped = false
		}
		switch name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "="); name {
		case "zmuldefs", "muldefs", "allow-multiple-definition":
			in.MultipleDefinitions = true
		case "whole-archive", "no-whole-archive":
			in.wholeArchive = name == "whole-archive"
		case "wrap":
			in.awaitsWrapped = value == ""
			if value != "" && !slices.Contains(in.wrapped, value) {
				in.wrapped = append(in.wrapped, value)
			}
		case "defsym":
			return errors.New("swsim's linker does not support --" + name)
		}
	}
	return nil
}

func (in *invocation) parse(args []string) (err error) {
	rules := compilerRules
	if in.isLinker {
		rules = slices.Concat(linkerRules, rules)
	}
	for len(args) > 0 && err == nil {
		if strings.HasPrefix(args[0], "-") && args[0] != "-" {
			in.Native.AddCompilerFlag(args[0])
			args, err = applyFlag(rules, in, args)
		} else {
			in.operands, args = append(in.operands, operand{name: args[0], wholeArchive: in.wholeArchive, kind: in.kind}), args[1:]
		}
	}
	return err
}
