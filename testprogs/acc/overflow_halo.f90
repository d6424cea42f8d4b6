program overflow_halo
  real(8) :: f(201, 201, 4), t(200, 200, 4)
  f = 1
  !$acc parallel loop copyin(f) swapin(f(dimension order:2, 1, 3)) ! want: error ldm-overflow
  do l = 1, 4
    do k = 1, 200
      t(:, k, l) = f(1:200, k + 1, l) - f(1:200, k, l)
    end do
  end do
end program
