! Long members of a namelist go on over several lines.
program namelist_layout
  implicit none
  integer :: i
  integer :: long(13) = [(i, i = 1, 13)], five(5) = [1, 2, 3, 4, 5], repeats(9) = [1, 1, 2, 3, 3, 4, 5, 6, 6]
  character(2) :: words(7) = ['a', 'b', 'c', 'd', 'e', 'f', 'g']
  complex :: z(6) = [1, 2, 3, 4, 5, 6]
  character(200) :: one, many(6)
  namelist /all/ long, five, repeats, words, z
  namelist /some/ five, words

  write(*, all)
  write(*, some, delim='none')
  write(one, some)
  write(many, some)
  print '(a)', trim(one), (trim(many(i)), i = 1, size(many))
  five = 0
  words = ''
  read(many, some)
  print *, five, words
end
