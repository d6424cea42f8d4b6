! OpenMP directives are comments here, so a program sees one thread.
! This file is valid in both source forms.
      interface
        integer(4) function omp_get_thread_num() bind(c)
        end function
        integer(4) function omp_get_num_threads() bind(c)
        end function
        integer(4) function omp_get_max_threads() bind(c)
        end function
        integer(4) function omp_get_num_procs() bind(c)
        end function
        real(8) function omp_get_wtime() bind(c)
        end function
        subroutine omp_set_num_threads(count) bind(c)
          integer(4), value :: count
        end subroutine
      end interface
