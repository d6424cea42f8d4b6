! Correct routines, whose inputs must fit each other.
module grids
  type patch
    integer :: lo(2), hi(2), ghosts
    real(8), allocatable :: u(:,:), v(:,:)
    real(8), pointer :: weight(:)
  end type
  integer :: nx, ny
  real(8), allocatable :: field(:,:), next(:,:)
contains
  subroutine relax(p)
    type(patch), intent(inout) :: p
    !$acc parallel loop ! clean
    do j = p%lo(2), p%hi(2)
      do i = p%lo(1), p%hi(1)
        p%v(i,j) = p%weight(j) * (p%u(i-1,j) + p%u(i+1,j) + p%u(i,j-p%ghosts))
      end do
    end do
  end subroutine

  subroutine advance
    !$acc parallel loop copyin(field) copy(next) ! clean
    do j = 2, ny-1
      do i = 2, nx-1
        next(i,j) = field(i,j-1) + field(i,j+1) + field(i-1,j)
      end do
    end do
  end subroutine

  subroutine shapes(a, b, scale)
    real(8), intent(out) :: a(:,:)
    real(8), intent(in) :: b(:,:)
    real(8), optional :: scale
    !$acc parallel loop copyin(b) copyout(a) ! clean
    do j = 1, size(a,2)
      a(:,j) = b(:,j)
      if (present(scale)) a(:,j) = a(:,j) * scale
    end do
  end subroutine

  subroutine patches(list, n)
    type(patch) :: list(n)
    !$acc parallel loop ! clean
    do k = 1, n
      list(k)%v = list(k)%u
    end do
  end subroutine
end module

subroutine gemm(trans, m, n, k, alpha, a, lda, b, ldb, c, ldc)
  character trans
  real(8) alpha, a(lda,*), b(ldb,*), c(ldc,*), t
  if (m < 0 .or. lda < 1) stop 'bad argument'
  if (alpha == 0) return
  if (trans == 'N') then
    !$acc parallel loop ! clean
    do j = 1, n
      do l = 1, k
        t = alpha * b(l,j)
        c(1:m,j) = c(1:m,j) + t * a(1:m,l)
      end do
    end do
  else if (trans == 'T') then
    !$acc parallel loop ! clean
    do j = 1, n
      do i = 1, m
        c(i,j) = alpha * dot_product(a(1:k,i), b(1:k,j))
      end do
    end do
  end if
end

subroutine flat(m, n, ld, x, y, incy)
  real x(*), y(*)
  !$acc parallel loop ! clean
  do j = 1, n
    do i = 1, m
      x(i+(j-1)*ld) = 0 ! want: note race
    end do
    y(1+(j-1)*incy) = 1 ! want: note race
  end do
end

subroutine levels(n, u, old, new)
  integer old
  real u(0:n+1,3)
  !$acc parallel loop ! clean
  do i = 1, n
    u(i,new) = u(i-1,old) + u(i+1,old) ! want: note race
  end do
end

subroutine sparse(n, nnz, first, column, values, x, y)
  integer first(n+1), column(nnz)
  real(8) values(nnz), x(n), y(n), s
  !$acc parallel loop copyout(y) ! clean
  do i = 1, n
    s = 0
    do k = first(i), first(i+1)-1
      s = s + values(k) * x(column(k))
    end do
    y(i) = s
  end do
end

subroutine scatter(n, m, place, x, y, counts)
  integer place(n), counts(10)
  real x(n), y(m)
  !$acc parallel loop ! clean
  do i = 1, n
    y(place(i)) = y(place(i)) + x(i) ! want: note race
    counts(int(x(i))+1) = i ! want: note race
  end do
end

subroutine lists(cells, n, head, next, mass, total)
  integer cells, head(cells), next(n), p, c
  real mass(n), total(cells)
  !$acc parallel loop ! clean
  do c = 1, cells
    total(c) = 0
    p = head(c)
    do while (p > 0)
      total(c) = total(c) + mass(p)
      p = next(p)
    end do
  end do
end

subroutine fixed(n, m)
  parameter (most = 40)
  common /arrays/ a(most,most), b(most,most)
  !$acc parallel loop copyin(b) copyout(a) ! clean
  do j = 1, n
    do i = 1, m
      a(i,j) = log(b(i,j)) / b(i,j)
    end do
  end do
end

subroutine modes(n, mode, x, y)
  real x(n), y(n)
  !$acc parallel loop copyin(x) copyout(y) tile(16) ! clean
  do i = 1, n
    if (mode == 10) then
      y(i) = x(i)
    else if (mode == 20) then
      y(i) = -x(i)
    end if
  end do
end

subroutine norms(n, x, total, largest, work)
  real x(n), work(3)
  total = 0
  !$acc parallel loop copyin(x, work) reduction(+:total) reduction(max:largest) ! clean
  do i = 1, n
    work = x(i) - 1
    total = total + work(2)
    largest = max(largest, abs(x(i)))
  end do
end

subroutine periodic(n, x, y)
  real x(n), y(n)
  !$acc parallel loop ! proved
  do i = 1, n
    left = i - 1
    if (left < 1) left = n
    y(i) = x(left) + x(mod(i,n)+1)
  end do
end

subroutine packed(n, m, a, b)
  real a(m), b(n,n)
  !$acc parallel loop ! clean
  do j = 1, n
    do i = 1, j
      a(i + j*(j-1)/2) = b(i,j)
    end do
  end do
end

subroutine halves(n, x)
  real x(200)
  !$acc parallel loop ! clean
  do i = 1, n
    x(i) = x(i+100) ! want: note race
  end do
end

subroutine masked(n, inside, u, v)
  logical inside(n)
  real u(n), v(n)
  !$acc parallel loop ! clean
  do i = 1, n
    if (inside(i)) v(i) = u(i-1) + u(i+1)
  end do
end

subroutine steps(n, nsteps, u)
  integer step
  real u(n), w(n)
  read (*,*) width
  do step = 1, nsteps
    !$acc parallel loop copyin(u) copyout(w) ! proved
    do i = 1, n
      w(i) = u(i) * width
    end do
    call exchange(w)
    u = w
    write (20,*) u(1)
  end do
end

subroutine unrolled(n, colour, u, v, kinds)
  integer colour, kinds(n)
  real u(n), v(n), w(n,n)
  !$acc parallel loop ! clean
  do i = 1, n, 4
    v(i:i+3) = u(i+1)
  end do
  !$acc parallel loop ! clean
  do j = 1, n
    do i = 1 + mod(j+colour, 2), n, 2
      w(i,j) = 0
    end do
  end do
  !$acc parallel loop ! clean
  do i = 1, n
    if (kinds(i) == 1) c = 2 ! want: note race
    if (kinds(i) == 2) c = 3
    v(i) = c * u(i)
  end do
end

subroutine lookup(n, m, x, table)
  real(8) x(n), table(m)
  !$acc parallel loop copyin(table) ! clean
  do i = 1, n
    x(i) = table(int(x(i)) + 1)
  end do
end

subroutine renewed(n, cycles, tend, u)
  integer cycles
  real tend(n), u(n)
  do k = 1, cycles
    call tendencies(tend)
    !$acc parallel loop copyin(tend) ! clean "nothing reads what the region leaves in tend"
    do i = 1, n
      tend(i) = 2 * tend(i)
      u(i) = u(i) + tend(i)
    end do
  end do
  call tendencies(tend)
end

subroutine host(a, offset)
  real a(:,:)
  real, optional :: offset
  call inner
contains
  subroutine inner
    !$acc parallel loop ! proved
    do j = 1, size(a,2)
      a(:,j) = j
      if (present(offset)) a(:,j) = offset
    end do
  end subroutine
end
