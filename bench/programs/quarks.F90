! The staggered Dirac operator of lattice QCD, on 8 x 8 x 8 x N periodic sites. N is even.
program quarks
  implicit none
  integer, parameter :: side = 8, sites = side**3 * N
  integer, parameter :: extent(4) = [side, side, side, N], stride(4) = [1, side, side**2, side**3]
  complex(8), allocatable :: link(:,:,:,:), psi(:,:), chi(:,:)
  integer, allocatable :: up(:,:), down(:,:)
  real(8), allocatable :: phase(:,:)
  complex(8) :: hop(3)
  real(8) :: norm
  integer :: s, mu, a, b, x(4), step
  allocate(link(3, 3, 4, sites), psi(3, sites), chi(3, sites), up(4, sites), down(4, sites), phase(4, sites))
  do s = 1, sites
    x = mod((s - 1) / stride, extent)
    do mu = 1, 4
      up(mu, s) = s + (modulo(x(mu) + 1, extent(mu)) - x(mu)) * stride(mu)
      down(mu, s) = s + (modulo(x(mu) - 1, extent(mu)) - x(mu)) * stride(mu)
      phase(mu, s) = 0.5d0 - mod(sum(x(1:mu-1)), 2)
      do b = 1, 3
        do a = 1, 3
          link(a, b, mu, s) = 0.1d0 * cmplx(mod(s + a * b + mu, 7) - 3, mod(s * mu + a - b + 3, 5) - 2, 8)
        end do
        link(b, b, mu, s) = link(b, b, mu, s) + 0.8d0
      end do
    end do
    psi(:, s) = [(cmplx(mod(s + a, 3), mod(s, 5) - 2, 8), a = 1, 3)]
  end do
  do step = 1, 20
    norm = 0
    !$omp parallel do private(mu, a, b, hop) reduction(+:norm)
    !$acc parallel loop private(hop) reduction(+:norm)
    do s = 1, sites
      hop = 0.1d0 * psi(:, s)
      do mu = 1, 4
        do b = 1, 3
          do a = 1, 3
            hop(a) = hop(a) + phase(mu, s) * (link(a, b, mu, s) * psi(b, up(mu, s)) &
                                            - conjg(link(b, a, mu, down(mu, s))) * psi(b, down(mu, s)))
          end do
        end do
      end do
      chi(:, s) = hop
      norm = norm + sum(real(hop)**2 + aimag(hop)**2)
    end do
    norm = sqrt(norm)
    !$omp parallel do
    !$acc parallel loop
    do s = 1, sites
      psi(:, s) = chi(:, s) / norm
    end do
  end do
  print '(es18.10)', norm
end program
