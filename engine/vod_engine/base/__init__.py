"""What every other folder uses: errors, parameters, files and folders."""
