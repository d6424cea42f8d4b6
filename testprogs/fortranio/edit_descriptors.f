C     FORMAT statements, with Hollerith text, tabs, scaling and reversion.
      PROGRAM EDITS
      DOUBLE PRECISION D(4)
      CHARACTER*24 FORM
      DATA D /1.5D0, -2.25D-5, 9.996D0, 1D100/
      WRITE (6, 10) 1, D
   10 FORMAT (7H IT'S !, I3.2, 2(1X, F8.2) / 1P, E12.4, D12.3)
      WRITE (6, 20) (I, D(I), I = 1, 3)
   20 FORMAT (' HEAD', (T8, I1, ':', G12.3, :, '|'))
      WRITE (FORM, '(A, I1, A)') '(SP, ', 2, 'ES11.2, EN12.1)'
      WRITE (6, FORM) D(1), D(2), D(2)
      PRINT '(Z8.4, O4, B6, L3, A2, A5)', 255, 8, 5, .TRUE., 'ABC', 'AB'
      PRINT '(A, TL2,A,3X,I0,1X,F0.2,1X,G0)', 'AB', 'X', 7, .5,2.
      WRITE (*, '(A)', ADVANCE='NO') 'ONE '
      WRITE (*, '(2F5.1, I2)') (1., 2.), 100
      END
