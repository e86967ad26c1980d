# Korea's open sample of NHIS screenings, from 2014 on. It has no deaths and no history of disease.
label: NHIS open sample
population: nhis
columns:
  id: 가입자일련번호|IDV_ID
  # Five-year bands, taken at their middle. Files up to 2013 start at code 1, and are refused.
  age:
    column: 연령대코드(5세단위)|AGE_GROUP
    values: {5: 22, 6: 27, 7: 32, 8: 37, 9: 42, 10: 47, 11: 52, 12: 57, 13: 62, 14: 67, 15: 72, 16: 77, 17: 82, 18: 87}
  sex: {column: 성별코드|성별|SEX, male: 1, female: 2}
  height: 신장(5cm단위)|HEIGHT
  weight: {column: 체중(5kg단위)|WEIGHT, unit: kg}
  waist: {column: 허리둘레|WAIST, missing: 999}
  sbp: 수축기혈압|BP_HIGH
  dbp: 이완기혈압|BP_LWST
  fasting_glucose: {column: 식전혈당(공복혈당)|BLDS, unit: mg/dL}
  total_cholesterol: {column: 총콜레스테롤|TOT_CHOLE, unit: mg/dL}
  triglycerides: {column: 트리글리세라이드|TRIGLYCERIDE, unit: mg/dL}
  hdl: {column: HDL콜레스테롤|HDL_CHOLE, unit: mg/dL}
  ldl: {column: LDL콜레스테롤|LDL_CHOLE, unit: mg/dL}
  hemoglobin: {column: 혈색소|HMG, unit: g/dL}
  creatinine: {column: 혈청크레아티닌|CREATININE, unit: mg/dL}
  ast: 혈청지오티(AST)|(혈청지오티)AST|SGOT_AST
  # Up to 2020 this column carries AST's Korean name.
  alt: 혈청지피티(ALT)|(혈청지오티)ALT|SGPT_ALT|SGOT_ALT
  ggt: 감마지티피|GAMMA_GTP
