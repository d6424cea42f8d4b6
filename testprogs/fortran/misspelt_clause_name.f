      PROGRAM CLAUSE
      DIMENSION FIELD(64)
C$ACC PARALLEL LOOP COPYOUT(FEILD) ! want: note directive "feild is neither declared nor used"
      DO 10 I = 1, 64
        FIELD(I) = I
   10 CONTINUE
      PRINT *, SUM(FIELD)
      END
