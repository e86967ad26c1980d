# Korea's NHIS customised database. It has not met the real files. Its death table has no cause.
extends: nhis
columns:
  id: INDI_DSCM_NO
  age: {column: EXMD_BZ_YYYY|STD_YYYY, born: BYEAR}
  sex: {column: SEX_TYPE, male: 1, female: 2}
  follow_up: {start: HME_DT, death: DTH_ASSMD_DT}
  cause: null
