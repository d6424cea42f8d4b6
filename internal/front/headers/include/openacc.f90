! The OpenACC routines. See openacc.h.
module openacc
  implicit none
  integer, parameter :: openacc_version = 201306, acc_device_kind = 4, acc_handle_kind = 4
  integer, parameter :: acc_device_none = 0, acc_device_default = 1, acc_device_host = 2, acc_device_not_host = 4
  integer, parameter :: acc_async_sync = -2, acc_async_noval = -1, acc_async_default = acc_async_noval
  intrinsic :: acc_copyin, acc_pcopyin, acc_present_or_copyin, acc_create, acc_pcreate, acc_present_or_create
  intrinsic :: acc_copyout, acc_copyout_finalize, acc_delete, acc_delete_finalize
  intrinsic :: acc_update_device, acc_update_self, acc_is_present
  private :: on_cpe
  interface
    integer function on_cpe() bind(c, name='__acc_on_cpe')
    end function
  end interface
  interface acc_async_wait
    module procedure acc_wait
  end interface
  interface acc_async_wait_all
    module procedure acc_wait_all
  end interface
contains
  integer function acc_get_num_devices(device)
    integer, intent(in) :: device
    acc_get_num_devices = merge(0, 1, device == acc_device_none)
  end function
  integer function acc_get_device_type()
    acc_get_device_type = acc_device_not_host
  end function
  subroutine acc_set_device_type(device)
    integer, intent(in) :: device
  end subroutine
  integer function acc_get_device_num(device)
    integer, intent(in) :: device
    acc_get_device_num = 0
  end function
  subroutine acc_set_device_num(number, device)
    integer, intent(in) :: number, device
  end subroutine
  subroutine acc_init(device)
    integer, intent(in) :: device
  end subroutine
  subroutine acc_shutdown(device)
    integer, intent(in) :: device
  end subroutine
  logical function acc_on_device(device)
    integer, intent(in) :: device
    acc_on_device = device == merge(acc_device_not_host, acc_device_host, on_cpe() /= 0)
  end function
  logical function acc_async_test(queue)
    integer, intent(in) :: queue
    acc_async_test = .true.
  end function
  logical function acc_async_test_all()
    acc_async_test_all = .true.
  end function
  subroutine acc_wait(queue)
    integer, intent(in) :: queue
  end subroutine
  subroutine acc_wait_async(queue, other)
    integer, intent(in) :: queue, other
  end subroutine
  subroutine acc_wait_all()
  end subroutine
  subroutine acc_wait_all_async(queue)
    integer, intent(in) :: queue
  end subroutine
end module
