usage:
  mandatory-flags:
    desc: Install bioclocks beside Snakemake first; its README has the command. The workflow calls that library.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
