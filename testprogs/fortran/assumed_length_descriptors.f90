! An allocatable or pointer dummy takes its length from an argument that has no storage yet.
module fillers
contains
  subroutine scalar(s)
    character(*), allocatable, intent(out) :: s
    s = 'abcdefgh'
  end subroutine
  subroutine relay(list)
    character(*), pointer, optional :: list(:)
    if (present(list)) call array(list)
  end subroutine
  subroutine array(list)
    character(*), pointer :: list(:)
    allocate(character(*) :: list(2))
    list = 'abcdefgh'
  end subroutine
  subroutine sized(n, list)
    character(n), allocatable :: list(:)
    list = ['abcdefgh', 'ijklmnop']
  end subroutine
  subroutine fixed(list)
    character(2), pointer, optional :: list(:)
    call relay(list)
  end subroutine
  subroutine measure(p)
    character(*), pointer, intent(in) :: p
    print *, len(p)
  end subroutine
end module

program assumed_length_descriptors
  use fillers
  type box
    character(5), allocatable :: list(:)
  end type
  type(box) :: b
  character(3), allocatable :: s
  character(2), pointer :: p(:) => null()
  character(6), pointer :: q => null()
  call scalar(s)
  call fixed(p)
  call fixed()
  call sized(5, b%list)
  print '(*(a,"|"))', s, p, b%list
  call measure(q)
end program
