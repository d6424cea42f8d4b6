module omp_lib
  implicit none
  include 'omp_lib.h'
end module
