! The OpenMP routines, in both source forms. The CPEs are device 0.
      integer, parameter :: openmp_version = 201511
      interface
        integer(4) function omp_get_thread_num() bind(c)
        end function
        integer(4) function omp_get_num_threads() bind(c)
        end function
        integer(4) function omp_get_max_threads() bind(c)
        end function
        integer(4) function omp_get_num_procs() bind(c)
        end function
        integer(4) function omp_get_thread_limit() bind(c)
        end function
        integer(4) function omp_get_team_num() bind(c)
        end function
        integer(4) function omp_get_num_teams() bind(c)
        end function
        integer(4) function omp_get_num_devices() bind(c)
        end function
        integer(4) function omp_get_default_device() bind(c)
        end function
        integer(4) function omp_get_initial_device() bind(c)
        end function
        integer(4) function omp_get_device_num() bind(c)
        end function
        logical(4) function omp_in_parallel() bind(c)
        end function
        logical(4) function omp_is_initial_device() bind(c)
        end function
        logical(4) function omp_get_dynamic() bind(c)
        end function
        logical(4) function omp_get_nested() bind(c)
        end function
        real(8) function omp_get_wtime() bind(c)
        end function
        subroutine omp_set_num_threads(setting) bind(c)
          integer(4), value :: setting
        end subroutine
        subroutine omp_set_default_device(setting) bind(c)
          integer(4), value :: setting
        end subroutine
        subroutine omp_set_dynamic(setting) bind(c)
          logical(4), value :: setting
        end subroutine
        subroutine omp_set_nested(setting) bind(c)
          logical(4), value :: setting
        end subroutine
      end interface
