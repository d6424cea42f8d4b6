c     Moving the clause inwards still sends the whole first dimension.
      program ghost
      double precision dux(0:9,0:9,4)
      dux = 5
      call clear(1, 8, 1, dux)
      write (*,'(2f4.1)') dux(1,1,1), dux(1,0,4)
      end

      subroutine clear(lo, hi, g, dux)
      integer lo, hi, g, j, k, l
      double precision dux(lo-g:hi+g,lo-g:hi+g,4)
      do l = 1, 4
c$acc parallel loop
         do k = lo, hi
c$acc data copyout(dux(:,k,l)) ! want: warning copy-unwritten "0,1,1"
            do j = lo, hi
               dux(j,k,l) = 0
            enddo
c$acc end data
         enddo
c$acc end parallel loop
      enddo
      end
