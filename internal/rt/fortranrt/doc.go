// Package fortranrt is the runtime library of compiled Fortran. It prints and
// reads what gfortran does, byte for byte.
//
// Below, i is an integer of either width, x is an F32 or F64, p is a Ptr, and s
// is a string: a Ptr and an I64 length. Results are in brackets.
//
// # Input and output
//
// A statement is a sequence of calls on one core. Statements may nest, as when a
// function in an output list writes to a string.
//
//	_f_io_begin()
//	specifiers, in any order
//	_f_io_VERB()    read, write, open, close, inquire, rewind, backspace, endfile, flush
//	items of a read or write; answers of an inquire
//	_f_io_end() [I32 iostat: 0, -1 at end of file, -2 at end of record, or positive]
//
// After a failure the remaining items do nothing. A failure that the statement
// does not catch ends the program with a finding. The specifiers are:
//
//	_f_spec_unit(i)                   left out for the unit *
//	_f_spec_internal(p, len, records) a character variable as the unit
//	_f_spec_fmt(s)                    the text of a format, with its parentheses
//	_f_spec_list()                    the format *
//	_f_spec_nml(s)                    the name of a namelist group, and then for each member
//	_f_nml_member(s, p, type, size)   its name ("cfg%n" for a component), address and element,
//	_f_nml_dim(lower, extent, stride) and each of its dimensions, the stride in bytes
//	_f_nml_alias(s alias, s name)     another name for a variable in the input
//	_f_spec_catch(mask)               1 for err=, 2 for end=, 4 for eor=; 7 for iostat=
//	_f_spec_iomsg(s)
//	_f_spec_rec(i), _f_spec_pos(i), _f_spec_recl(i)
//	_f_spec_newunit()
//	_f_spec_NAME(s)                   file, status, access, form, action, position, blank, delim,
//	                                  pad, advance, decimal, sign, round, encoding, convert, asynchronous
//
// A transfer with none of fmt, list and nml is unformatted. The items are below.
// A type is 1 for integer, 2 logical, 3 real, 4 complex and 5 character; a size
// is the bytes of one element. Derived types go component by component.
//
//	_f_write_int(i, size), _f_write_logical(i, size)
//	_f_write_real(x), _f_write_complex(x, x)   the type of x gives the kind
//	_f_item(p, type, size, count) [I32 iostat so far]
//
// _f_item reads or writes count adjacent elements: any input item, a string, an
// array. An input item may be left as it was. Answers come before _f_io_end:
//
//	_f_inquire_NAME() [I64]  exist, opened, named, number, recl, nextrec, pos, size;
//	                         also size after the items of a read, and number after newunit
//	_f_inquire_NAME(s)       name, access, sequential, direct, stream, form, formatted, unformatted,
//	                         blank, position, action, read, write, readwrite, delim, pad, decimal
//
// An item with user-defined input or output goes through its procedure, whose
// statements on that unit are children of this one:
//
//	_f_child_start() [I32 applies, I32 unit, I64 length of iotype, I64 size of v_list]
//	_f_child_details(s iotype, p v_list)   v_list has I64s
//	_f_child_end(i iostat, s iomsg)
//
// For inquire(iolength=), the verb is _f_io_iolength and the answer is size.
//
// # Strings
//
//	_f_compare(s, s) [I32 -1, 0 or 1]        as if padded with blanks
//	_f_len_trim(s) [I64]
//	_f_index(s, s, i back) [I64], _f_scan and _f_verify likewise
//	_f_adjustl(p dst, s), _f_adjustr(p dst, s)
//	_f_repeat(p dst, s, i count)
//
// # real(16)
//
// Such a number is always in memory. An operation is a key of quad.Operations.
//
//	_f_quad(p dst, s operation, p, p)   one with a single operand takes it twice
//	_f_quad_from(p dst, i or x)
//	_f_quad_to_real(p, i size) [F64], _f_quad_to_int(p) [I64]
//	_f_quad_compare(p, p) [I32 -1, 0, 1, or 2 if they are unordered]
//
// # Storage
//
//	_f_allocate(i bytes, s name, i hasStat) [Ptr]   null if it fails and hasStat; never for 0 bytes
//	_f_deallocate(p, s name)
//	_f_compare_copies(p, p, i bytes) [I32]          1 if two temporaries differ
//
// Compiled code tests the allocation status itself. A name is that of the
// variable, for findings, and is empty for a temporary.
//
// # Ending
//
//	_f_stop(i isError), _f_stop_int(i isError, i code), _f_stop_string(i isError, s)
//	_f_stop_quietly(i isError, i code)
//	_f_unsupported(s what)
//	_f_pause(s)
//	_f_exit(i status), _f_abort()
//	_f_error(s message, i values...)   a run-time error; each %d takes a value
//	_f_error_continue(s message, i values...)   likewise, but the program goes on
//
// Files need no closing when the main program returns.
//
// # Intrinsic procedures
//
// Time is the simulated time of the calling core.
//
//	_f_cpu_time() [F64 seconds]
//	_f_system_clock(i size) [I64 count, I64 rate, I64 max]   for integers of that size
//	_f_date_and_time(s date, s time, s zone, p values, i size)   absent ones are null
//	_f_random(i size) [F64]                 in [0, 1), and exact in a real of that size
//	_f_random_seed_put(p), _f_random_seed_get(p)   8 default integers
//	_f_random_seed_reset()
//	_f_rand(i flag) [F32], _f_irand(i flag) [I32], _f_srand(i seed)
//	_f_argument_count() [I32]
//	_f_argument(i n, s value) [I32 length, I32 status]; value may be null
//	_f_command(s value) [I32 length, I32 status]
//	_f_environment(s name, s value) [I32 length, I32 status]
//	_f_cNAME(x re, x im) [x, x]   sqrt, exp, log, sin, cos, tan, sinh, cosh, tanh,
//	                              asin, acos, atan, asinh, acosh, atanh
//	_f_cpow(x, x, x, x) [x, x]
package fortranrt
