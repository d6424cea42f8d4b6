! What a statement of input or a call gives a variable replaces what the routine has assigned.
module settings
  integer shift
end module

subroutine from_namelist(n, a)
  real a(n)
  namelist /values/ k
  k = 0
  read (*, nml=values)
  !$acc parallel loop ! findings
  do i = 1, n - k
    a(i) = a(i+k) ! want: error race
  end do
end

subroutine from_inquiry(n, a)
  real a(n)
  k = 0
  inquire (10, recl=k)
  !$acc parallel loop ! findings
  do i = 1, n - k
    a(i) = a(i+k) ! want: error race
  end do
end

subroutine from_status(n, a)
  real a(n)
  read (*, *, iostat=k) t
  !$acc parallel loop ! findings
  do i = 1, n - k
    a(i) = a(i+k) ! want: error race
  end do
end

subroutine after_good_status(n, a)
  real a(n)
  read (*, *, iostat=k) t
  if (k /= 0) return
  !$acc parallel loop ! proved
  do i = 1, n
    a(i) = a(i+k) + t
  end do
end

subroutine argument_is_read(n, k, a)
  real a(n)
  k = 0
  read *, k
  !$acc parallel loop ! findings
  do i = 1, n - k
    a(i) = a(i+k) ! want: error race
  end do
end

subroutine module_variable_is_read(n, a)
  use settings
  real a(n)
  namelist /values/ shift
  shift = 0
  read (*, nml=values)
  !$acc parallel loop ! findings
  do i = 1, n - shift
    a(i) = a(i+shift) ! want: error race
  end do
end

subroutine argument_is_passed_on(n, k, a)
  real a(n)
  k = 0
  call add_one(k)
  !$acc parallel loop ! findings
  do i = 1, n - k
    a(i) = a(i+k) ! want: error race
  end do
end

subroutine add_one(k)
  k = k + 1
end

subroutine module_variable_is_set_by_a_call(n, a)
  use settings
  real a(n)
  shift = 0
  call choose_shift
  !$acc parallel loop ! findings
  do i = 1, n - shift
    a(i) = a(i+shift) ! want: error race
  end do
end

subroutine choose_shift
  use settings
  shift = 2
end

subroutine element_is_read(n, a)
  real a(n)
  integer k(2)
  k = 0
  read *, k(1)
  !$acc parallel loop ! clean "no two iterations to the same element"
  do i = 1, n - k(1)
    a(i) = a(i+k(1)) ! want: note race
  end do
end

subroutine component_is_read(n, a)
  type options
    integer k
  end type
  type(options) o
  real a(n)
  namelist /values/ o
  o%k = 0
  read (*, nml=values)
  !$acc parallel loop ! clean "no two iterations to the same element"
  do i = 1, n - o%k
    a(i) = a(i+o%k) ! want: note race
  end do
end

subroutine argument_is_broadcast(n, k, a)
  use mpi
  real a(n)
  k = 0
  call mpi_bcast(k, 1, mpi_integer, 0, mpi_comm_world, ierr)
  !$acc parallel loop ! findings
  do i = 1, n - k
    a(i) = a(i+k) ! want: error race
  end do
end

subroutine argument_goes_to_missing_code(n, k, a)
  real a(n)
  k = 0
  call elsewhere(k)
  !$acc parallel loop ! findings
  do i = 1, n - k
    a(i) = a(i+k) ! want: error race
  end do
end

subroutine lines_are_counted(a)
  real a(*)
  n = 0
1 read (*, *, end=2) t
  n = n + 1
  goto 1
2 continue
  !$acc parallel loop ! unchecked
  do i = 1, n
    a(i) = a(i+1)
  end do
end

subroutine lines_are_counted_by_status(a)
  real a(*)
  n = 0
  do
    read (*, *, iostat=k) t
    if (k /= 0) exit
    n = n + 1
  end do
  !$acc parallel loop ! clean "no two iterations meet in a"
  do i = 1, n
    a(i) = a(i+1)
  end do
end

subroutine argument_is_reduced(n, k, a)
  real a(n)
  k = 0
  !$acc parallel loop reduction(max:k) ! proved
  do i = 1, n
    k = max(k, mod(i, 2))
  end do
  !$acc parallel loop ! findings
  do i = 1, n - k
    a(i) = a(i+k) ! want: error race
  end do
end

subroutine freed_for_large_sizes(n, m, a)
  real a(n)
  real, allocatable :: w(:)
  allocate (w(n))
  w = 1
  if (m > 5000) deallocate (w)
  !$acc parallel loop ! clean "w has memory"
  do i = 1, n
    a(i) = w(i)
  end do
end
