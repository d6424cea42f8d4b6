      program total
      double precision b(100), s
      s = 0
c$acc parallel loop copyout(b)                                          reduction(+:s) ! want: warning directive "past column 72"
      do i = 1, 100
        b(i) = i
        s = s + b(i)
      end do
      print '(f7.1)', s
      end
