! Implicitly typed variables that only an access statement or a namelist names are shared.
module counters
  private :: ncalls
  public :: total
  namelist /limits/ nmost
contains
  subroutine count
    ncalls = ncalls + 1
  end subroutine
  subroutine reset
    ncalls = 0
  end subroutine
  subroutine show
    print *, ncalls, total, nmost
  end subroutine
end module

program implicit_module_variables
  use counters
  namelist /own/ level
  total = 2.5; nmost = 7
  call reset
  call count
  call show
  call set
  call get
contains
  subroutine set
    level = 3
  end subroutine
  subroutine get
    print *, level
  end subroutine
end program
