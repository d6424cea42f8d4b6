! flags: -- first second
program system_queries
  use omp_lib
  implicit none
  character(8) :: word
  integer(8) :: before, after, rate
  integer :: length, i
  real(8) :: start, total, block(4)
  pointer (block_at, block)

  call get_command_argument(2, word, length)
  print *, command_argument_count(), word, length, omp_get_num_threads()
  start = omp_get_wtime()
  call system_clock(before, rate)
  block_at = malloc(sizeof(block))
  block = 0
  do i = 1, 100000
    block(mod(i, 4) + 1) = block(mod(i, 4) + 1) + 1
  end do
  total = sum(block)
  call free(block_at)
  call system_clock(after)
  print *, total, rate, after > before, omp_get_wtime() > start
end program
