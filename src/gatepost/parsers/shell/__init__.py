"""Shell text to the simple commands that it would run. `script.parse_script` is the way in."""
