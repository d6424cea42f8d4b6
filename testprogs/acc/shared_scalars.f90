! flags: --assume shared-scalars
program shared_scalars
  implicit none
  real(8) :: a(0:9, 8, 8)
  integer :: ie0, ic1, ic2
  !$acc parallel loop
  do ic2 = 1, 8
    do ic1 = 1, 8
      ie0 = 0 ! want: error race "ie0"
      a(ie0, ic1, ic2) = 1
      do ie0 = 1, 8
        a(ie0, ic1, ic2) = 1
      end do
      ie0 = 9
      a(ie0, ic1, ic2) = 1
    end do
  end do
end program
