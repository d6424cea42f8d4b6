c     ie0 is a loop index and is also assigned outside its loop. It is
c     private all the same, and every element becomes 1.
      program faces
      integer faceg
      common /ghosts/ faceg
      double precision left(17*16*16), right(17*16*16)
      faceg = 4
      call fill(0, 7, left, right)
      write (*,'(2f8.1)') sum(left), sum(right)
      end

      subroutine fill(lo, hi, left, right)
      integer lo, hi, faceg, ie0, ic1, ic2
      common /ghosts/ faceg
      double precision
     &  left(lo-faceg:hi+1+faceg,lo-faceg:hi+faceg,lo-faceg:hi+faceg),
     &  right(lo-faceg:hi+1+faceg,lo-faceg:hi+faceg,lo-faceg:hi+faceg)
c$acc parallel loop
      do ic2 = lo-faceg, hi+faceg
         do ic1 = lo-faceg, hi+faceg
            ie0 = lo-faceg ! want: note directive "ie0 .* private"
            left(ie0,ic1,ic2) = 1.0
            right(ie0,ic1,ic2) = 1.0
            do ie0 = lo+1-faceg, hi+faceg
               left(ie0,ic1,ic2) = 1.0
               right(ie0,ic1,ic2) = 1.0
            enddo
            ie0 = hi+1+faceg
            left(ie0,ic1,ic2) = 1.0
            right(ie0,ic1,ic2) = 1.0
         enddo
      enddo
c$acc end parallel loop
      end
