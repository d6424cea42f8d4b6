program runtime_module
  use openacc
  implicit none
  logical :: on_cpe(3)
  integer :: i
  !$acc parallel loop
  do i = 1, 3
    on_cpe(i) = acc_on_device(acc_device_not_host)
  end do
  print *, on_cpe, acc_on_device(acc_device_not_host), acc_get_num_devices(acc_device_default)
end program
