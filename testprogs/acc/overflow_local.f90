program overflow_local
  implicit none
  real(8) :: work(9000), r(70)
  integer :: i
  !$acc parallel loop local(work) ! want: error ldm-overflow "72000 bytes"
  do i = 1, 70
    work = i
    r(i) = sum(work)
  end do
end program
