! Sunway's compiler pads the strings of an array constructor to the longest.
program uneven_strings
  character(2) :: two = 'bc'
  print '(*(a,"|"))', ['a', 'def', 'gh'], ['a', two]
end program
