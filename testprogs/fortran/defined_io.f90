! User-defined input and output: bound and generic, formatted and not, nested, and failing.
module polygons
  implicit none
  type point
    integer :: x = 0, y = 0
  contains
    procedure :: write_point, read_point
    generic :: write(formatted) => write_point
    generic :: read(formatted) => read_point
  end type
  type, extends(point) :: mark
  contains
    procedure :: write_point => write_mark
  end type
  type polygon
    type(point), allocatable :: corners(:)
  end type
  type labelled
    character(2) :: label
    type(point) :: at
  end type
  interface write(formatted)
    module procedure write_polygon
  end interface
  interface write(unformatted)
    module procedure save_polygon
  end interface
  interface read(unformatted)
    module procedure load_polygon
  end interface
contains
  subroutine write_point(p, unit, iotype, v_list, iostat, iomsg)
    class(point), intent(in) :: p
    integer, intent(in) :: unit, v_list(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    if (iotype == 'LISTDIRECTED') then
      write (unit, *, iostat=iostat) p%x, p%y
    else
      write (unit, '(a,"<",*(i0,:,","))', iostat=iostat) iotype, p%x, p%y, v_list
      write (unit, '(">")')
    end if
  end subroutine
  subroutine write_mark(p, unit, iotype, v_list, iostat, iomsg)
    class(mark), intent(in) :: p
    integer, intent(in) :: unit, v_list(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    write (unit, '("mark")', iostat=iostat)
  end subroutine
  subroutine read_point(p, unit, iotype, v_list, iostat, iomsg)
    class(point), intent(inout) :: p
    integer, intent(in) :: unit, v_list(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    if (iotype == 'LISTDIRECTED') then
      read (unit, *, iostat=iostat) p%x
      read (unit, *, iostat=iostat) p%y
    else
      read (unit, '(2i2)', iostat=iostat) p%x, p%y
    end if
    if (p%x < 0) then
      iostat = 42
      iomsg = 'off the map'
    end if
  end subroutine
  subroutine write_polygon(p, unit, iotype, v_list, iostat, iomsg)
    class(polygon), intent(in) :: p
    integer, intent(in) :: unit, v_list(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    write (unit, '(i0,*(dt))', iostat=iostat) size(p%corners), p%corners
  end subroutine
  subroutine save_polygon(p, unit, iostat, iomsg)
    class(polygon), intent(in) :: p
    integer, intent(in) :: unit
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    write (unit, iostat=iostat) size(p%corners)
    write (unit, iostat=iostat) p%corners%x, p%corners%y
  end subroutine
  subroutine load_polygon(p, unit, iostat, iomsg)
    class(polygon), intent(inout) :: p
    integer, intent(in) :: unit
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    integer :: n
    read (unit, iostat=iostat) n
    allocate(p%corners(n))
    read (unit, iostat=iostat) p%corners%x, p%corners%y
  end subroutine
end module

program defined_io
  use polygons
  type(point) :: p = point(1, 2), q
  class(point), allocatable :: any
  type(polygon) :: shape, copy
  character(40) :: text, message
  integer :: status, n
  print *, 'at', p, 'and', 3
  print '(a,dt"pos"(4,5),i2)', 'p=', p, 9
  print '(a,dt)', labelled('ab', p)
  allocate(mark :: any)
  print '(dt)', any
  shape%corners = [p, point(3, 4)]
  write (text, '(dt,a)') shape, '.'
  print '(a)', trim(text)
  text = ' 5 6 7'
  read (text, '(dt,i2)') q, n
  print '(dt,i2)', q, n
  text = '8, 9, 10, 11'
  read (text, *) n, q, status
  print '(i0,dt,i0)', n, q, status
  text = '-1 0'
  read (text, '(dt)', iostat=status, iomsg=message) q
  print *, status, trim(message)
  open (10, status='scratch', form='unformatted')
  write (10) shape, 77
  rewind (10)
  read (10) copy, n
  print '(dt,i3)', copy, n
end program
