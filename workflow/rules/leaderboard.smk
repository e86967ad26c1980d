# A rule for each round, since the cohorts that it scores, and so its outputs, are its own.
for round_name, one_round in layout.leaderboard.rounds.items():
    retrainings = layout.retrainings(round_name)

    rule:
        name:
            f"leaderboard_{round_name.replace('-', '_')}"
        input:
            sorted({str(path) for clock in retrainings for path in clock.inputs}),
        output:
            [str(path) for clock in retrainings for path in clock.outputs],
        log:
            f"{LOGS}/train/leaderboard/{round_name}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(1500, 50),
            runtime=growing(30, 1),
        params:
            round=handing(one_round, retrainings),
            settings=settings_fingerprint(one_round, retrainings),
            code=code_fingerprint(
                "leaderboard_round.py",
                "bioclocks.clocks.linear",
                *(f"bioclocks.clocks.{clock.training.recipe.module}" for clock in retrainings),
            ),
        script:
            "../scripts/leaderboard_round.py"
