package headers

import "regexp"

// vendorMarks tell the vendor's header of each name from a program's own.
var vendorMarks = map[string]*regexp.Regexp{
	"athread.h": regexp.MustCompile(`\bint\s+__real_athread_spawn\s*\(`),
	"slave.h":   regexp.MustCompile(`\bint\s+athread_get\s*\(\s*dma_mode\b`),
	"dma.h":     regexp.MustCompile(`(?s)#\s*define\s+_DMA_H_INCLUDED.*\bdma_desc\b`),
	"simd.h":    regexp.MustCompile(`(?s)#\s*define\s+_SIMD_H_INCLUDED.*\bdoublev4\b`),
	"ldm.h":     regexp.MustCompile(`\bvoid\s*\*\s*ldm_malloc\s*\([^)]*\)\s*;`),
	"crts.h":    regexp.MustCompile(`(?s)#\s*define\s+__CRTS_H\b.*\bCRTS_init\b`),
}

// IsVendorCopy reports whether a file is a copy of the vendor's header with a name. Projects
// keep such copies, which are full of the real compiler's builtins, so FS stands in for them.
func IsVendorCopy(name string, text []byte) bool {
	mark := vendorMarks[name]
	return mark != nil && mark.Match(text)
}
