from puprior.cli import main

main(prog_name="puprior")
