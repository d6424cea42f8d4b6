// Package headers holds the system headers that simulated programs include.
//
// They describe an LP64 Linux with the Sunway libraries. Every run parses them,
// so they declare little more than the runtime libraries implement. A runtime
// function cannot call back into the program, so the few functions that must,
// such as qsort, are static C here.
package headers

import (
	"embed"
	"io/fs"
)

//go:embed include
var embedded embed.FS

// FS holds the headers under the names that programs include: "sys/time.h".
var FS, _ = fs.Sub(embedded, "include") // fails only on a malformed path
