! flags: -n 2
use mpi
use gptl
character(80) :: line
call mpi_init(ierr)
call mpi_comm_rank(mpi_comm_world, me, ierr)
ierr = gptlinitialize()
ierr = gptlstart('nap  ')
call sleep(1 + 2 * me)
ierr = gptlstop('nap')
ierr = gptlbarrier(mpi_comm_world, 'wait')
ierr = gptlpr_summary(mpi_comm_world)
call mpi_finalize(ierr)
if (me == 0) then
  open (1, file='timing.summary')
  read (1, '(/)')
  do i = 1, 2
    read (1, *) line, ncalls, nranks, average, top
    print '(a4, 2i2, 2f5.2)', line, ncalls, nranks, average, top
  end do
end if
end
