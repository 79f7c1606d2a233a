"""What every folder uses: errors, limits, array types, words and safe writing of files."""
