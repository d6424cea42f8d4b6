      program a
      real*8 dx
      common /grid/ dx
      common /work/ w(100)
      dx = 1
      w(1) = 1
      call b
      end
