#define SHOW(x) print '(a, " #", i0)', #x, x
program stringized
  SHOW( len("ab") + 1 )
end program
