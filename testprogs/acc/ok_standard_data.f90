! Directives for a separate device memory change nothing.
program standard_data
  implicit none
  integer :: a(200), i, n
  logical :: wanted
  n = 200
  a = 1
  !$acc enter data copyin(a)
  !$acc data present(a)
  do n = 1, 2
    wanted = n == 1
    !$acc parallel loop gang vector present(a) async(1) if(wanted) ! want: note directive "async has no effect"
    do i = 1, 200
      a(i) = a(i) + i
    end do
    !$acc wait(1)
  end do
  !$acc update self(a)
  !$acc end data
  !$acc exit data delete(a)
  print *, sum(a)
end program
