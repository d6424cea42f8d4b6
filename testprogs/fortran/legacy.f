C     Storage association and control flow as FORTRAN 77 has them.
      PROGRAM LEGACY
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (N = 3)
      CHARACTER*6 WORD, TAIL*3
      DIMENSION GRID(N, 2), FLAT(4), K(4)
      COMMON /STATE/ GRID, ICOUNT
      EQUIVALENCE (GRID(1, 2), FLAT(2)), (WORD(4:), TAIL)
      DATA (K(I), I = 1, 3, 2), K(2), K(4) /2*7, 8, 9/, WORD /'FORTRA'/
      SQUARE(X) = X * X + ICOUNT
      PRINT *, FLAT(1), FLAT(2), SQUARE(2D0), K, TAIL
      DO 10 I = 1, 3
        IF (I .EQ. 2) GO TO 10
        DO 10 J = 1, 2
          CALL COUNT
   10 CONTINUE
      PRINT *, I, J, ICOUNT
      CALL RESET(-1, *20)
      PRINT *, 'NOT REACHED'
   20 IF (ICOUNT) 30, 40, 40
   30 ICOUNT = ICOUNT + 2
      GO TO (20, 50, 50), ICOUNT
   40 ASSIGN 30 TO LABEL
      GO TO LABEL
   50 DO 60 I = 5, 4
   60 ICOUNT = 0
      PRINT *, I, ICOUNT, TOTAL(GRID, 6)
      END

      SUBROUTINE COUNT
      DOUBLE PRECISION A
      COMMON /STATE/ A(6), N
      SAVE NCALLS
      DATA NCALLS /0/
      NCALLS = NCALLS + 1
      N = N + NCALLS
      RETURN
      ENTRY RESET(NEW, *)
      N = NEW * NCALLS - 1
      RETURN 1
      END

      DOUBLE PRECISION FUNCTION TOTAL(X, N)
      DOUBLE PRECISION X(1)
      TOTAL = 0
      DO 10 I = 1, N
   10 TOTAL = TOTAL + X(I)
      END

      BLOCK DATA
      DOUBLE PRECISION A
      COMMON /STATE/ A(6), N
      DATA A, N /1, 2, 3, 3*4.5D0, 10/
      END
