! Sections and elements that get a name of their own are checked where they are written.
module parts
  type cell
    real :: fixed(4)
    real, allocatable :: grown(:,:)
  end type
contains
  real function same(x)
    real :: x
    same = x
  end function
  real function ignore(x)
    real :: x
    ignore = 0
  end function
  subroutine sequence(x, n)
    real :: x(n)
    x = 2
  end subroutine
  subroutine shaped(x)
    real :: x(:)
    x = 3
  end subroutine
end module

program argument_bounds
  use parts
  real, target :: a(10,10)
  real, pointer :: p(:), element
  type(cell) :: cells(3)
  integer :: past, i
  a = 1
  past = 11
  allocate(cells(2)%grown(10,4))

  call sequence(a(past,10), 0)
  call shaped(a(past:10,past))
  call shaped(a(10:1:-1,10))
  call shaped(a(1:past+1:3,1))
  p => a(past:past-1,0)
  a(1,1) = ignore(a(past,1))

  a(1,1) = same(a(past,1))             ! want: error out-of-bounds "refers to a.11,1., but subscript 1"
  call shaped(a(past,:5))              ! want: error out-of-bounds "a.11,1."
  call shaped(a(2:past,1))             ! want: error out-of-bounds "a.11,1."
  call shaped(a(3:past-11:-1,2))       ! want: error out-of-bounds "a.0,2."
  call sequence(a(0:3,2), 4)           ! want: error out-of-bounds "a.0,2."
  p => a(0:3,2)                        ! want: error out-of-bounds "a.0,2."
  element => a(past,2)                 ! want: error out-of-bounds "a.11,2."
  call shaped(cells(1)%fixed(2:past-6))  ! want: error out-of-bounds "fixed.5."
  call shaped(cells(2)%grown(1:past,2))  ! want: error out-of-bounds "grown.11,2."
  call hands_on(a(past,2))             ! want: error out-of-bounds "a.11,2."
  do i = 1, 10
    a(i,5) = same(a(i+1,4))            ! want: error out-of-bounds "a.11,4."
  end do
  do i = 1, 9
    call shaped(a(i:i+2,6))            ! want: error out-of-bounds "a.11,6."
  end do
  !$acc parallel loop
  do i = 1, 8
    call shaped(a(2:past,i))           ! want: error out-of-bounds "a.11,1."
  end do
end program

subroutine hands_on(x)
  call sets(x)
end subroutine

subroutine sets(x)
  x = 1
end subroutine
