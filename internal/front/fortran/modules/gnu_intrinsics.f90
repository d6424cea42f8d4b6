! Intrinsics that are short in Fortran. They need no USE statement.
module gnu_intrinsics
  implicit none

  interface bessel_jn
    module procedure first_kind4, first_kind8, first_orders4, first_orders8
  end interface
  interface besjn
    module procedure first_kind4, first_kind8
  end interface
  interface bessel_yn
    module procedure second_kind4, second_kind8, second_orders4, second_orders8
  end interface
  interface besyn
    module procedure second_kind4, second_kind8
  end interface
  interface erfc_scaled
    module procedure scaled4, scaled8
  end interface
  interface malloc
    module procedure malloc4, malloc8
  end interface
  interface free
    module procedure free8
  end interface
  interface time
    module procedure seconds4
  end interface
  interface time8
    module procedure seconds8
  end interface
  interface mclock
    module procedure microseconds
  end interface
  interface secnds
    module procedure since_midnight
  end interface
  interface dtime
    module procedure lap_function, lap_subroutine
  end interface
  interface itime
    module procedure time_of_day4, time_of_day8
  end interface
  interface idate
    module procedure date4, date8
  end interface
  interface sleep
    module procedure wait_seconds4, wait_seconds8
  end interface
  interface getpid
    integer function c_getpid() bind(c, name='getpid')
    end function
  end interface
  interface chdir
    module procedure chdir_function, chdir_subroutine
  end interface
  interface unlink
    module procedure unlink_function, unlink_subroutine
  end interface
  interface rename
    module procedure rename_function, rename_subroutine
  end interface
  interface getcwd
    module procedure getcwd_function, getcwd_subroutine
  end interface
  interface hostnm
    module procedure host_name, host_status
  end interface

  interface
    pure real(8) function c_jn(n, x) bind(c, name='jn')
      integer, value :: n
      real(8), value :: x
    end function
    pure real(8) function c_yn(n, x) bind(c, name='yn')
      integer, value :: n
      real(8), value :: x
    end function
    integer(8) function c_malloc(size) bind(c, name='malloc')
      integer(8), value :: size
    end function
    subroutine c_free(address) bind(c, name='free')
      integer(8), value :: address
    end subroutine
    integer(8) function c_time(address) bind(c, name='time')
      integer(8), value :: address
    end function
    integer function c_sleep(seconds) bind(c, name='sleep')
      integer, value :: seconds
    end function
    integer function c_chdir(path) bind(c, name='chdir')
      character :: path(*)
    end function
    integer function c_unlink(path) bind(c, name='unlink')
      character :: path(*)
    end function
    integer function c_rename(from, to) bind(c, name='rename')
      character :: from(*), to(*)
    end function
    integer(8) function c_getcwd(path, size) bind(c, name='getcwd')
      character :: path(*)
      integer(8), value :: size
    end function
    integer(8) function c_errno_location() bind(c, name='__errno_location')
    end function
    integer function c_gethostname(name, size) bind(c, name='gethostname')
      character :: name(*)
      integer(8), value :: size
    end function
  end interface
contains
  elemental real(8) function first_kind8(n, x)
    integer, intent(in) :: n
    real(8), intent(in) :: x
    first_kind8 = c_jn(n, x)
  end function

  elemental real function first_kind4(n, x)
    integer, intent(in) :: n
    real, intent(in) :: x
    first_kind4 = c_jn(n, dble(x))
  end function

  elemental real(8) function second_kind8(n, x)
    integer, intent(in) :: n
    real(8), intent(in) :: x
    second_kind8 = c_yn(n, x)
  end function

  elemental real function second_kind4(n, x)
    integer, intent(in) :: n
    real, intent(in) :: x
    second_kind4 = c_yn(n, dble(x))
  end function

  ! Past 5 the product would lose digits, and a continued fraction converges quickly.
  elemental real(8) function scaled8(x)
    real(8), intent(in) :: x
    integer :: k
    if (x < 5) then
      scaled8 = exp(x * x) * erfc(x)
      return
    end if
    scaled8 = x
    do k = 60, 1, -1
      scaled8 = x + k / (2 * scaled8)
    end do
    scaled8 = 1 / (sqrt(acos(-1d0)) * scaled8)
  end function

  elemental real function scaled4(x)
    real, intent(in) :: x
    scaled4 = scaled8(dble(x))
  end function

  pure function first_orders4(n1, n2, x) result(values)
    integer, intent(in) :: n1, n2
    real(4), intent(in) :: x
    real(4) :: values(n1:n2)
    integer :: n
    values = [(first_kind8(n, dble(x)), n = n1, n2)]
  end function

  pure function first_orders8(n1, n2, x) result(values)
    integer, intent(in) :: n1, n2
    real(8), intent(in) :: x
    real(8) :: values(n1:n2)
    integer :: n
    values = [(first_kind8(n, dble(x)), n = n1, n2)]
  end function

  pure function second_orders4(n1, n2, x) result(values)
    integer, intent(in) :: n1, n2
    real(4), intent(in) :: x
    real(4) :: values(n1:n2)
    integer :: n
    values = [(second_kind8(n, dble(x)), n = n1, n2)]
  end function

  pure function second_orders8(n1, n2, x) result(values)
    integer, intent(in) :: n1, n2
    real(8), intent(in) :: x
    real(8) :: values(n1:n2)
    integer :: n
    values = [(second_kind8(n, dble(x)), n = n1, n2)]
  end function

  integer(8) function malloc8(size)
    integer(8), intent(in) :: size
    malloc8 = c_malloc(size)
  end function

  integer(8) function malloc4(size)
    integer, intent(in) :: size
    malloc4 = c_malloc(int(size, 8))
  end function

  subroutine free8(ptr)
    integer(8), intent(in) :: ptr
    call c_free(ptr)
  end subroutine

  integer(8) function seconds8()
    seconds8 = c_time(0_8)
  end function

  integer function seconds4()
    seconds4 = c_time(0_8)
  end function

  integer function microseconds()
    real(8) :: now
    call cpu_time(now)
    microseconds = now * 1d6
  end function

  real function since_midnight(x)
    real, intent(in) :: x
    real, parameter :: day = 86400
    integer :: now(8)
    call date_and_time(values=now)
    since_midnight = 3600 * now(5) + 60 * now(6) + now(7) + now(8) / 1d3
    since_midnight = since_midnight - mod(x, day)
    if (since_midnight < 0) since_midnight = since_midnight + day
  end function

  real function lap_function(values)
    real, intent(out) :: values(2)
    real(8), save :: last = 0
    real(8) :: now
    call cpu_time(now)
    lap_function = now - last
    values = [lap_function, 0.0]
    last = now
  end function

  subroutine lap_subroutine(values, time)
    real, intent(out) :: values(2), time
    time = lap_function(values)
  end subroutine

  subroutine time_of_day4(values)
    integer, intent(out) :: values(3)
    integer :: now(8)
    call date_and_time(values=now)
    values = now(5:7)
  end subroutine

  subroutine time_of_day8(values)
    integer(8), intent(out) :: values(3)
    integer :: short(3)
    call time_of_day4(short)
    values = short
  end subroutine

  subroutine date4(values)
    integer, intent(out) :: values(3)
    integer :: now(8)
    call date_and_time(values=now)
    values = now(3:1:-1)
  end subroutine

  subroutine date8(values)
    integer(8), intent(out) :: values(3)
    integer :: short(3)
    call date4(short)
    values = short
  end subroutine

  subroutine wait_seconds4(seconds)
    integer, intent(in) :: seconds
    integer :: left
    left = c_sleep(seconds)
  end subroutine

  subroutine wait_seconds8(seconds)
    integer(8), intent(in) :: seconds
    call wait_seconds4(int(seconds))
  end subroutine

  integer function host_status(name)
    character(*), intent(out) :: name
    call host_name(name, host_status)
  end function

  subroutine host_name(name, status)
    character(*), intent(out) :: name
    integer, intent(out), optional :: status
    character(256) :: terminated
    integer :: failure
    terminated = ''
    failure = c_gethostname(terminated, 255_8)
    name = terminated(:index(terminated, achar(0)) - 1)
    if (present(status)) status = failure
  end subroutine

  integer function chdir_function(path)
    character(*), intent(in) :: path
    chdir_function = error_number(c_chdir(trim(path) // achar(0)))
  end function

  subroutine chdir_subroutine(path, status)
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    integer :: failure
    failure = chdir_function(path)
    if (present(status)) status = failure
  end subroutine

  integer function unlink_function(path)
    character(*), intent(in) :: path
    unlink_function = error_number(c_unlink(trim(path) // achar(0)))
  end function

  subroutine unlink_subroutine(path, status)
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    integer :: failure
    failure = unlink_function(path)
    if (present(status)) status = failure
  end subroutine

  integer function rename_function(path1, path2)
    character(*), intent(in) :: path1, path2
    rename_function = error_number(c_rename(trim(path1) // achar(0), trim(path2) // achar(0)))
  end function

  subroutine rename_subroutine(path1, path2, status)
    character(*), intent(in) :: path1, path2
    integer, intent(out), optional :: status
    integer :: failure
    failure = rename_function(path1, path2)
    if (present(status)) status = failure
  end subroutine

  integer function getcwd_function(c)
    character(*), intent(out) :: c
    character(len(c) + 1) :: terminated
    terminated = achar(0)
    getcwd_function = error_number(merge(-1, 0, c_getcwd(terminated, len(terminated, 8)) == 0))
    c = terminated(:index(terminated, achar(0)) - 1)
  end function

  subroutine getcwd_subroutine(c, status)
    character(*), intent(out) :: c
    integer, intent(out), optional :: status
    integer :: failure
    failure = getcwd_function(c)
    if (present(status)) status = failure
  end subroutine

  integer function error_number(outcome)
    integer, intent(in) :: outcome
    integer :: errno
    pointer (address, errno)
    address = c_errno_location()
    error_number = merge(0, errno, outcome == 0)
  end function
end module
