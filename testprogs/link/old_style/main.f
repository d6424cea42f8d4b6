C     Mismatches that old programs rely on, and that do no harm.
      program old
      real*8 work(20)
      integer*8 n
      common x(5)
      n = 3
      call carve(work(1), work(11), n)
      call put_name('hidden length')
      print *, work(1), x(1)
      end
