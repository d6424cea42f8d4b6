// Package pure names the runtime functions that keep no state: what they do
// depends only on their arguments, and they touch only the memory that those
// point to. Analyses may therefore reorder and repeat their calls.
package pure

import "slices"

var (
	readers = []string{"abs", "labs", "_f_compare", "_f_compare_copies", "_f_len_trim", "_f_index", "_f_scan", "_f_verify",
		"_f_cpow", "_f_csqrt", "_f_cexp", "_f_clog", "_f_csin", "_f_ccos", "_f_ctan", "_f_csinh", "_f_ccosh", "_f_ctanh",
		"_f_casin", "_f_cacos", "_f_catan", "_f_casinh", "_f_cacosh", "_f_catanh", "_f_quad_to_real", "_f_quad_to_int", "_f_quad_compare"}
	writers = []string{"memcpy", "memmove", "memset", "_f_adjustl", "_f_adjustr", "_f_repeat", "_f_quad", "_f_quad_from"}
)

// Is reports whether the runtime function with a link name keeps no state.
func Is(name string) bool { return OnlyReads(name) || slices.Contains(writers, name) }

// OnlyReads reports whether it also stores nothing.
func OnlyReads(name string) bool { return slices.Contains(readers, name) }
