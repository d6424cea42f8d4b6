! Iterations 64 apart land on one CPE, which hides the fault from a real run.
program same_cpe
  implicit none
  integer :: a(200), i
  a = 1
  !$acc parallel loop
  do i = 65, 200
    a(i) = a(i-64) + 1 ! want: error race "i=65 \(CPE 0\) writes a\(65\), which iteration i=129 \(CPE 0\)"
  end do
end program
