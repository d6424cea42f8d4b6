package main

import "regexp"

// A fault is a kind of mistake, as an edit of source text. Each match of its pattern makes a mutant.
type fault struct {
	name        string
	pattern     *regexp.Regexp
	replacement string
	blame       blame
}

// A blame says which lines a finding may name, besides those that were edited. A statement that is missing has no line.
type blame uint8

const (
	editedLines  blame = iota
	linesOfName        // those with the name that the pattern calls "name"
	blockLines         // those of the loop that is edited
	calleeLines        // those of the routine that the pattern calls "name"
	routineLines       // those of the routine that has lost its order, for a finding about order
)

func edit(name string, b blame, pattern, replacement string) fault {
	return fault{name, regexp.MustCompile("(?m)" + pattern), replacement, b}
}

// Parts of the patterns.
const (
	argument  = `(?:[^,()\n]|\([^()\n]*\))+`
	reply     = `(?P<name>reply|got|stored|sent|arrived|fetched)(?:\[\w+\])?`
	transfer  = `(?:(?:athread_(?:get|put)|CRTS_[dr]ma_i?(?:get|put))\(|dma_set_size\(&(?P<name>\w+))`
	localEnd  = `(?:athread_get\(PE_MODE, ` + argument + `, |athread_put\(PE_MODE, |CRTS_dma_i?get\(|CRTS_dma_i?put\(` + argument + `, )`
	libWait   = `(?:dma_wait|CRTS_[dr]ma_wait_value)\(&(?P<name>\w+)(?:\[\w+\])?, `
	barrier   = `(?:athread_syn|CRTS_ssync_\w+)\(.*\);`
	directive = `^ *(?:!\$acc|#pragma acc) .*`
	number    = `(?:double|float|int|long|crts_rply_t)`
	oneLine   = `^[^\n{}]*[^\n{} ][^\n{}]*$`
	mpiWait   = `^ *(?:MPI_Wait\(&|call mpi_wait\()(?P<name>\w+).*$`
)

var faults = []fault{
	// Transfers
	edit("no-wait", linesOfName, `while \(`+reply+` != \w+\);`, `;`),
	edit("no-wait", linesOfName, libWait+`\w+\);`, `;`),
	edit("no-wait", linesOfName, `do while \(`+reply+` /= \w+\)\n *end do`, ``),
	edit("short-wait", linesOfName, `(while \(`+reply+` [!/]= \w+)\)`, `$1 - 1)`),
	edit("short-wait", linesOfName, `(`+libWait+`\w+)\)`, `$1 - 1)`),
	edit("long-wait", editedLines, `(while \(`+reply+` [!/]= \w+)\)`, `$1 + 1)`),
	edit("long-wait", editedLines, `(`+libWait+`\w+)\)`, `$1 + 1)`),
	edit("no-reset", linesOfName, `^ *`+reply+` = 0;?`, ``),
	edit("length-in-elements", linesOfName, `(`+transfer+`.*) \* (?:sizeof\(\w+\)|8)`, `$1`),
	edit("long-transfer", linesOfName, `(`+transfer+`.* \* (sizeof\(\w+\)|8))`, `$1 + $3`),
	edit("odd-length", linesOfName, `(`+transfer+`.* \* (?:sizeof\(\w+\)|8))`, `$1 - 2`),
	edit("swapped-ends", editedLines, `((?:athread_(?:get|put)\(\w+, |CRTS_dma_i?(?:get|put)\())(`+argument+`), (`+argument+`),`, `$1$3, $2,`),
	edit("address-of-pointer", editedLines, `(`+localEnd+`)(block|mine|buffer),`, `$1&$2,`),
	edit("buffer-in-main", linesOfName, `^__thread_local (.*?(?P<name>\w+)(?:\[.*\])*(?: __attr.*)?;)`, `$1`),

	// Sizes and lifetimes
	edit("short-array", linesOfName, `^((?:__thread_local| +) *`+number+` (?P<name>\w+)(?:\[\w+\])?\[[^\]]+)\]( __attr.*)?;`, `$1 - 1]$3;`),
	edit("huge-buffer", linesOfName, `^(__thread_local double (?P<name>\w+)\[)`, `${1}20000 * `),
	edit("short-block", editedLines, `(alloc\(.*sizeof\(\w+\))\);`, `$1 / 2);`),
	edit("long-loop", blockLines, `(for \(int \w+ = \w+; (?:i|j|k|bin)) < `, `$1 <= `),
	edit("long-loop", blockLines, `^( *do [ijk] = \w+, [\w -]+)$`, `$1 + 1`),
	edit("long-extent", calleeLines, `(call (?P<name>\w+)\(n[xyz]?),`, `$1 + 1,`),
	edit("long-extent", calleeLines, `(= (?P<name>\w+)\(&.*, [A-Z]+)\);`, `$1 + 1);`),
	edit("early-free", editedLines, `^( *athread_join\(\);)\n( *free\(.*)$`, "$2\n$1"),
	edit("double-free", editedLines, `\b(?:ldm_|CRTS_pldm_)?free\(.*\);`, `$0 $0`),
	edit("unaligned-vector", editedLines, `(simd_load\(\w+, \w+)`, `$1 + 1`),
	edit("other-structure", editedLines, `(struct \w+ \{\n(?:.*;\n)*? *)int( \w+;)`, `${1}long$2`),
	edit("other-structure", editedLines, `(struct \w+ \{\n(?:.*;\n)*?)(.*;)\n(.*;)\n\};`, "$1$3\n$2\n};"),
	edit("store-to-constant", linesOfName, `char (?P<name>\w+)\[\] = "`, `char *$name = "`),
	edit("store-to-constant", linesOfName, `integer( :: (?P<name>\w+) = )`, `integer, parameter$1`),

	// Unset values
	edit("no-initial-value", linesOfName, `^( +(?:volatile )?`+number+` (?P<name>\w+)) = [0-9.]+;`, `$1;`),
	edit("no-assignment", linesOfName, `^ +(?P<name>[a-z]+)\.\w+ = [\w.]+;`, `;`),
	edit("no-assignment", linesOfName, `^ +(?P<name>norm|stride|total|running|depth|u|sum) = [0-9.]+;?$`, ``),
	edit("no-assignment", linesOfName, `^ +(?P<name>mine|force|start|counts)\[\w+\] = [0-9.]+;`, `;`),
	edit("not-cleared", editedLines, `calloc\((`+argument+`), `, `malloc(($1) * `),

	// Order
	edit("no-barrier", routineLines, barrier, `;`),
	edit("partial-barrier", editedLines, barrier, `if (_MYID != 5) $0`),
	edit("no-join", routineLines, `(?:call )?athread_join\(\);?`, ``),
	edit("no-atomic", editedLines, `__sync_fetch_and_add\(&(\w+), 1\)`, `$1++`),
	edit("no-lock", routineLines, `(?:while \(__sync_lock_test_and_set|CRTS_smutex_lock).*\n((?:.*\n)*?) *(?:__sync_lock_release|CRTS_smutex_unlock).*`, "\n$1"),
	edit("no-unlock", routineLines, `(?:__sync_lock_release|CRTS_smutex_unlock).*`, ``),

	// Flags
	edit("not-volatile", linesOfName, `^((?:extern )?)volatile (long (?P<name>\w+))`, `$1$2`),
	edit("no-memb", routineLines, `asm volatile\("memb".*`, ``),
	edit("flag-before-data", editedLines, `(`+oneLine+`)\n( *asm volatile\("memb".*)\n(.*)$`, "$3\n$2\n$1"),
	edit("flag-stays-up", linesOfName, `(while \(!(?P<name>\w+)(?:\[\w+\])?\);\n).* = 0;`, `$1`),
	edit("no-poll", routineLines, `while \((?:!\w+(?:\[\w+\])?|\w+(?:\[\w+\])? (?:==|<) \w+.*)\);`, `;`),
	edit("flag-never-set", linesOfName, `^ +(?P<name>posted|quit|done|ready|taken)(?:\[\w+\])? = [^0].*`, `;`),

	// Register messages
	edit("no-receive", routineLines, `= simd_get[rc]\((\w+)\)`, `= 0`),
	edit("no-send", routineLines, `simd_put[rc]\(.*\);`, `;`),
	edit("two-sends", editedLines, `simd_put[rc]\(.*\);`, `{ $0 $0 }`),

	// Clauses
	edit("copy-as-copyin", editedLines, `(`+directive+`\b)copy\(`, `${1}copyin(`),
	edit("copy-as-copyout", editedLines, `(`+directive+`\b)copy\(`, `${1}copyout(`),
	edit("copyin-as-copyout", editedLines, `(`+directive+`\b)copyin\(`, `${1}copyout(`),
	edit("copyout-as-copyin", editedLines, `(`+directive+`\b)copyout\(`, `${1}copyin(`),
	edit("copyin-as-local", editedLines, `(`+directive+`\b)copyin\((\w+)([,)])`, `${1}local($2$3`),
	edit("short-section", editedLines, `(`+directive+`\w[(\[]\w+:\w+)`, `$1-1`),
	edit("no-local", linesOfName, `(`+directive+`) (?:local|private)\((?P<name>\w+)\)`, `$1`),
	edit("no-reduction", linesOfName, `(`+directive+`) reduction\(\w*\+?:(?P<name>\w+)\)`, `$1`),
	edit("zeroed-in-region", editedLines, `^( *\w+ = 0)\n( *!\$acc parallel reduction.*)$`, "$2\n$1"),
	edit("no-atomic", routineLines, `^ *(?:!\$|#pragma )acc atomic.*`, ``),
	edit("false-readonly", editedLines, directive+`\bcache\((\w+)\)`, `$0 annotate(readonly($1))`),

	// MPI
	edit("no-mpi-wait", linesOfName, mpiWait, ``),
	edit("late-mpi-wait", editedLines, `(`+mpiWait+`)\n((?: *for .*\n)?.*)$`, "$3\n$1"),
	edit("aliased-buffers", editedLines, `MPI_IN_PLACE, (`+argument+`),`, `$1, $1,`),
	edit("aliased-buffers", editedLines, `(mpi_allreduce\()\w+, (\w+),`, `$1$2, $2,`),
	edit("counts-disagree", editedLines, `((?:MPI_Bcast|MPI_I?[Rr]ecv|mpi_i?recv)\(`+argument+`, )(\w+),`, `$1$2 - 1 + (2 - rank) / 2 * ($2 / 2),`),
	edit("any-source", editedLines, `(MPI_Recv\((?:`+argument+`, ){3})`+argument+`,`, `${1}MPI_ANY_SOURCE,`),
}
