#compdef hlofuzz
local -a offers
offers=(${(f)"$(hlofuzz --complete "${words[1,CURRENT]}" 2>/dev/null)"})
if (($#offers)); then
  compadd -- $offers
else
  compset -P '--*='
  _files
fi
