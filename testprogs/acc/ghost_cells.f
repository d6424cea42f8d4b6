c     The loops skip the ghost cells, but copyout sends whole rows.
      program ghost
      double precision dux(0:9,0:9,4)
      dux = 5
      call clear(1, 8, 1, dux)
      write (*,'(2f4.1)') dux(1,1,1), dux(1,0,4)
      end

      subroutine clear(lo, hi, g, dux)
      integer lo, hi, g, j, k, l
      double precision dux(lo-g:hi+g,lo-g:hi+g,4)
c$acc parallel loop
c$acc& copyout(dux) ! want: warning copy-unwritten "dux\(0,1,1\)"
      do k = lo, hi
         do j = lo, hi
            do l = 1, 4
               dux(j,k,l) = 0
            enddo
         enddo
      enddo
c$acc end parallel loop
      end
