program unwritten_component
  implicit none
  type particle
    real(8) :: position, speed
  end type
  type(particle) :: p(70)
  integer :: i
  p = particle(0d0, 1d0)
  !$acc parallel loop copyout(p) ! want: error copy-unwritten "p\(1\)"
  do i = 1, 70
    p(i)%position = i
  end do
end program
