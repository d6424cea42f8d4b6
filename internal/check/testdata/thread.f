      subroutine clear(ifirst0,ilast0,ifirst1,ilast1,gcw0,gcw1,dux)
      implicit none
      integer ifirst0,ilast0,ifirst1,ilast1,gcw0,gcw1,j,k,l
      real*8 dux(ifirst0-gcw0:ilast0+gcw0,ifirst1-gcw1:ilast1+gcw1,4)
c$acc parallel loop copyout(dux) ! findings; want: warning copy-unwritten
      do k=ifirst1,ilast1
      do j=ifirst0,ilast0
        do l=1,4
          dux(j,k,l)=0d0
        enddo
      enddo
      enddo
c$acc end parallel loop
      do l=1,4
c$acc parallel loop ! findings
      do k=ifirst1,ilast1
c$acc data copyout(dux(:,k,l)) ! want: warning copy-unwritten
      do j=ifirst0,ilast0
          dux(j,k,l)=0d0
      enddo
c$acc end data
      enddo
      enddo
      end
      subroutine fill(if0,il0,if1,il1,if2,il2,a,b)
      implicit none
      integer if0,il0,if1,il1,if2,il2,ie0,ic1,ic2,ng
      common /ghost/ ng
      real*8 a(if0-ng:il0+1+ng,if1-ng:il1+ng,if2-ng:il2+ng)
      real*8 b(if0-ng:il0+1+ng,if1-ng:il1+ng,if2-ng:il2+ng)
c$acc parallel loop ! clean
      do ic2=if2-ng,il2+ng
      do ic1=if1-ng,il1+ng
        ie0=if0-ng
        a(ie0,ic1,ic2)=1.0
        b(ie0,ic1,ic2)=1.0
        do ie0=if0-ng+1,il0+ng
          a(ie0,ic1,ic2)=1.0
          b(ie0,ic1,ic2)=1.0
        enddo
        ie0=il0+ng+1
        a(ie0,ic1,ic2)=1.0
        b(ie0,ic1,ic2)=1.0
      enddo
      enddo
      end
