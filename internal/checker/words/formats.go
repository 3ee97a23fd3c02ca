package words

var formats = table{}
