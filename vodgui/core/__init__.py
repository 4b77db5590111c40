"""What every view uses: the document, workers, commands, dialogs and the theme."""
