# DAnHI at the paper's size: four million simulated screenings, with Korean means, correlations and death rates.
name: national

cohorts:
  national:
    simulate: {design: screening, people: 4000000}

danhi: {cohort: national}

# As in the paper's data, survivors are followed for 9.0 to 9.9 years.
evaluation: {horizon: 10, horizon_reached_at: 9}
